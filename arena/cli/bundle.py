"""`formica bundle`: the directory to submit to a tournament's organisers."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from arena.cli._options import JsonOption, TeamOption
lazy from arena.bundle.writer import write_bundle

MEGABYTE = 1_000_000


def command(
    out: Annotated[Path, Option(help="A new directory to write.")] = Path("bundle"),
    team: TeamOption = "formica",
    name: Annotated[str, Option(help="The name to play under.")] = "Formica",
    country: Annotated[str, Option(help="For team.yml.")] = "unknown",
    as_json: JsonOption = False,
) -> None:
    """Write a directory with start, kill, its own Python and the compiled team."""
    write_bundle(out, team, name, country, lambda line: print(line, file=sys.stderr))
    megabytes = round(sum(path.stat().st_size for path in out.rglob("*")) / MEGABYTE)
    summary = f"Wrote {out}, {megabytes} MB. Each agent starts with: {out}/start HOST {out} NUM"
    print(json.dumps({"out": str(out), "megabytes": megabytes}) if as_json else summary)
