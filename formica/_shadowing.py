"""Detection of a user's module that has the name of one of Formica's top-level packages."""

import importlib.util
from pathlib import Path


def check_shadowing() -> None:
    """Raise ImportError if `agents`, `arena` or `learning` resolves to another file than ours."""
    for name in ("agents", "arena", "learning"):
        expected = Path(__file__).resolve().parents[1] / name / "__init__.py"
        spec = importlib.util.find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve() != expected:
            raise ImportError(f"{spec.origin} shadows Formica's package {name!r}: rename it")
