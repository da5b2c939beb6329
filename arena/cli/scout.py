"""`formica scout`: one coach's knowledge, accumulated over an opponent's games."""

import contextlib
import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from arena.cli.analyze import LogPaths
from learning.errors import InputError
lazy from agents.coach.knowledge import read_knowledge
lazy from agents.coach.settings import ATTACKER_ACTION_NAMES, DEFENDER_ACTION_NAMES
lazy from arena.analysis.game_log import GameLog
lazy from arena.analysis.log_set import LogSet
lazy from arena.analysis.offline_coach import run_offline_coach
lazy from arena.analysis.statistics import analyse
lazy from arena.report.coach_section import build_coach_section
lazy from arena.report.html_report import claim_report, write_report
lazy from arena.report.replay import MatchReplay
lazy from arena.report.terminal import print_scouting, track_games
lazy from learning.outputs import claim_output


def command(
    logs: LogPaths,
    opponent: Annotated[str, Option(metavar="NAME", help="The team to study, as logged.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the knowledge file.")] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a report.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Build the coach's knowledge of an opponent from game logs."""
    result = scout_logs(logs, opponent, out, html)
    if as_json:
        print(json.dumps(result))
    else:
        print_scouting(result)


def scout_logs(
    paths: list[Path], opponent: str, out: Path | None, html: Path | None
) -> dict[str, Any]:
    """Return the command's JSON. The report `html` has the last game and the final knowledge."""
    log_set = LogSet(paths)
    if out and html and out.resolve() == html.resolve():
        raise InputError(f"{out}: is given as both --out and --html")
    with contextlib.ExitStack() as stack:
        if out:
            stack.enter_context(claim_output(out, "a coach's knowledge file", read_knowledge))
        if html:
            stack.enter_context(claim_report(html))
        knowledge, game_count = None, 0
        games = log_set.read_games(lambda game: _find_our_side(game, opponent))
        for game in track_games(games, len(log_set.paths)):
            side = _find_our_side(game, opponent)
            coach = run_offline_coach(game, side, knowledge)
            knowledge, game_count = coach.knowledge, game_count + 1
        if out:
            coach.knowledge.save(out)
        if html:
            section = build_coach_section(coach, int(game.frames["time"][-1]))
            replay = MatchReplay(analyse(game), Path(game.source).name, side, None, section)
            write_report(html, [replay])
    model, table = coach.advisor.general_learner.fit(), coach.knowledge.attack
    probabilities = model.probabilities.round(3).tolist()
    return {
        "games": game_count,
        "skipped": log_set.skipped,
        "shape": [len(line) for line in coach.opponent_lines],
        "plays": ATTACKER_ACTION_NAMES,
        "replies": DEFENDER_ACTION_NAMES,
        "rounds": table.rounds.sum(axis=0).astype(int).tolist(),
        "payoffs": table.compute_team_matrix().round(3).tolist(),
        "automaton": {"successor": model.successor.tolist(), "odds": probabilities},
    }


def _find_our_side(game: GameLog, opponent: str) -> int:
    for side in game.names:
        if game.names[-side] == opponent:
            return side
    teams = " and ".join(map(repr, game.names.values()))
    raise InputError(f"{game.source}: {opponent!r} did not play; the teams are {teams}")
