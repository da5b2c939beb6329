"""Games' metrics and events as table rows, and their CSV and JSON files."""

import contextlib
import csv
import dataclasses
import io
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from agents.game.pitch import LEFT
from arena.analysis.game_log import SIDE_NAMES
from arena.analysis.passes import PassEvent
from arena.analysis.possessions import GoalEvent, LossEvent
from arena.analysis.shots import ShotEvent
from learning.files import write_text
from learning.outputs import claim_output

FORMAT = 1
EVENT_TYPES = {"passes": PassEvent, "shots": ShotEvent, "losses": LossEvent, "goals": GoalEvent}
TABLE_NAMES = ("teams", *EVENT_TYPES)
JSON_NAME = "tables.json"
FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")

type Row = dict[str, Any]


def make_row(event: PassEvent | ShotEvent | LossEvent | GoalEvent) -> Row:
    """Return the fields of `event`, with each position as an x and a y in metres."""
    row: Row = {}
    for key, value in dataclasses.asdict(event).items():
        if isinstance(value, complex):
            row |= {f"{key}_x": round(value.real, 2), f"{key}_y": round(value.imag, 2)}
        else:
            row[key] = SIDE_NAMES[value] if key == "side" else value
    return row


def make_team_rows(summary: Row) -> list[Row]:
    """Return the rows of both teams, from the result of `summarise_game`."""
    status = {key: summary[key] for key in ("cycles", "finished", "has_events")}
    sides = SIDE_NAMES.values()
    return [{"log": summary["log"], "side": side, **summary[side], **status} for side in sides]


def get_columns(table: str, rows: list[Row]) -> list[str]:
    """Return the column names of `table`. Only a table of events may have no `rows`."""
    if rows:
        return list(rows[0])
    fields = dataclasses.fields(event_type := EVENT_TYPES[table])
    blank = event_type(*(0j if field.type is complex else LEFT for field in fields))
    return ["log", "team", *make_row(blank)]


def write_tables(tables: Mapping[str, list[Row]], directory: Path) -> None:
    """Write NAME.csv for each of `tables`, and all of them into tables.json."""
    for name, rows in tables.items():
        text, columns = io.StringIO(), get_columns(name, rows)
        writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows({key: _escape_formula(row[key]) for key in row} for row in rows)
        write_text(directory / f"{name}.csv", text.getvalue())
    write_text(directory / JSON_NAME, json.dumps({"format": FORMAT, **tables}))


@contextlib.contextmanager
def claim_tables(directory: Path) -> Iterator[None]:
    """Claim each file that `write_tables` writes in `directory`: see `claim_output`."""
    prefixes = {f"{name}.csv": ",".join(get_columns(name, [])) + "\n" for name in EVENT_TYPES}
    prefixes["teams.csv"] = "log,side,name,goals,penalties,possession,territory,"
    prefixes[JSON_NAME] = f'{{"format": {FORMAT}, "teams": ['

    def is_table(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(prefix := prefixes[path.name].encode())) == prefix

    with contextlib.ExitStack() as stack:
        for name in prefixes:
            stack.enter_context(claim_output(directory / name, "a table of `analyze`", is_table))
        yield


def _escape_formula(value: Any) -> Any:
    """Prefix an apostrophe to text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_PREFIXES) else value
