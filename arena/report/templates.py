"""What the match report and the rule report share: the templates in `assets`."""

from pathlib import Path

lazy import jinja2

ASSETS = Path(__file__).with_name("assets")
HEAD_BYTES = 8192  # a generated file identifies itself within this prefix


def make_environment() -> jinja2.Environment:
    """Return an environment that escapes every value, and rejects an undefined one."""
    loader, undefined = jinja2.FileSystemLoader(ASSETS), jinja2.StrictUndefined
    return jinja2.Environment(
        loader=loader, undefined=undefined, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )


def read_head(path: Path) -> bytes:
    """Return the first HEAD_BYTES of `path`."""
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def has_title_end(path: Path, title_end: str) -> bool:
    """Return whether `path` is a page whose title ends in `title_end`."""
    head = read_head(path)
    return head.lstrip().startswith(b"<!doctype html>") and f"{title_end}</title>".encode() in head
