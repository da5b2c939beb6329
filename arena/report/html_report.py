"""Renders the report from the templates, styles and scripts in `assets`."""

import base64
import contextlib
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from agents.game import pitch
from agents.game.numbering import SIDES
from arena.analysis.game_log import SIDE_NAMES
from arena.analysis.statistics import summarise_game
from arena.report.metric_labels import METRIC_GROUPS, format_score
from arena.report.replay import MAX_REPLAYS, MatchReplay, compute_heat_map, compute_pass_network
from arena.report.series_section import SeriesSection
from arena.report.templates import ASSETS, has_title_end, make_environment
from learning.files import write_text
from learning.outputs import claim_output

TITLE_END = " · Formica"


def claim_report(path: Path) -> contextlib.AbstractContextManager[None]:
    """Claim `path` for `write_report`: see `claim_output`."""
    return claim_output(path, "a Formica report", lambda file: has_title_end(file, TITLE_END))


def write_report(
    path: Path,
    replays: Iterable[MatchReplay],
    series: Sequence[SeriesSection] = (),
    games: Sequence[dict[str, Any]] = (),
) -> None:
    """Write the `series` (two for a comparison), the first `replays` and a list of `games`."""
    environment = make_environment()
    functions = (compute_heat_map, compute_pass_network, format_score, summarise_game)
    environment.globals |= {function.__name__: function for function in functions}
    environment.globals |= {"METRIC_GROUPS": METRIC_GROUPS, "SIDE_NAMES": SIDE_NAMES}
    environment.globals |= {"SIDES": SIDES, "pitch": pitch, "modules": _encode_modules()}
    environment.filters |= {"percent": "{:.1%}".format, "fixed": "{:.2f}".format}
    replays = list(itertools.islice(replays, MAX_REPLAYS))
    template = environment.get_template("page.html")
    write_text(path, template.render(replays=replays, all_series=series, games=games))


def _encode_modules() -> dict[str, str]:
    """Return the import map: each script as a data URL, since file:// cannot load modules."""
    # A data URL is no base for a relative import, so "./name.js" becomes the map's key "name.js".
    sources = {p.name: p.read_bytes().replace(b'from "./', b'from "') for p in ASSETS.glob("*.js")}
    prefix = "data:text/javascript;base64,"
    return {name: prefix + base64.b64encode(source).decode() for name, source in sources.items()}
