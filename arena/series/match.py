"""Plays one match of a series, locally or on a Dask worker, and packs its result and files."""

import csv
import functools
import gzip
import json
import shutil
import time
from pathlib import Path

from agents.game.extension_scope import ExtensionError
from agents.game.numbering import SIDES
from agents.game.pitch import LEFT, RIGHT
from arena.analysis.game_log import GameLog
from arena.analysis.rcg import read_game
from arena.analysis.statistics import analyse, compute_team_metrics
from arena.series import isolation, models, udp_match
from arena.series.models import MatchAttempt, MatchResult, MatchSpec, TeamResult
from arena.series.pass_calibration import PassPrediction, count_pass_outcomes
from arena.series.scratch import make_scratch_directory
from arena.series.server import Kind
from arena.series.team_specs import check_unchanged, get_team, has_coach
from learning.errors import InputError

# Lazy, since a match over UDP does not need the simulator.
lazy from agents.player.debug_snapshot import get_pass_predictions
lazy from arena.report.debug_trace import DebugTrace
lazy from arena.series.frame_recorder import FrameRecorder
lazy from arena.simulator.play import lineup, open_game

MAX_OUTPUT_BYTES = 100_000  # kept from the end of what each team and the server printed

# The game log, each team's result and pass predictions (left first), and the server's seed.
type _RawMatch = tuple[GameLog, list[TeamResult], list[list[PassPrediction]], int | None]


def play_match(spec: MatchSpec) -> MatchAttempt:
    """Play and analyse the match `spec`. An invalid match gives an attempt with an `error`."""
    start_time = time.monotonic()
    with make_scratch_directory() as directory:
        try:
            play = _play_in_process if spec.is_in_process else _play_over_udp
            game_log, results, predictions, server_seed = play(spec, directory)
        except (models.InvalidMatchError, ExtensionError, ChildProcessError) as error:
            return MatchAttempt(error=str(error), files=_pack_files(directory))
        files = _pack_files(directory) if spec.keep_logs or spec.keep_extreme_logs else {}
    analysis = analyse(game_log)
    for result, team_predictions, side in zip(results, predictions, SIDES, strict=True):
        result.forecasts = count_pass_outcomes(team_predictions, analysis.touches, side)
        result.statistics = compute_team_metrics(analysis, side)
        del result.statistics["name"]
    team, opponent = results if spec.team_is_left else reversed(results)
    seconds = round(time.monotonic() - start_time, 2)
    identity = spec.number, spec.seed, server_seed, spec.team_is_left
    return MatchAttempt(MatchResult(*identity, team, opponent, seconds), files=files)


def _play_in_process(spec: MatchSpec, directory: Path) -> _RawMatch:
    """Write the logs if they are kept, with a debug trace of our players in the first match."""
    if _compute_loaded_digest() != spec.series.code:
        raise InputError("a worker has loaded other code than the series: update and restart it")
    left, right = (lineup(get_team(team), may_save=not spec.is_repeat) for team in spec.sides)
    options = spec.series.options | {"server::auto_mode": "true"}
    logs = (directory / "match.rcg", directory / "match.rcl") if spec.keep_logs else (None, None)
    names = spec.sides[0].name, spec.sides[1].name
    with open_game((left, right), spec.seed, options, logs, names) as game:
        recorder = FrameRecorder(game)
        if spec.keep_logs and spec.number == 1:
            trace = DebugTrace(LEFT if spec.team_is_left else RIGHT, get_team(spec.team).rules)
            while not game.is_over:
                game.run(1)
                if len(recorder.batches[-1]):
                    trace.add_frame(game.memories[trace.side])
            (directory / "thoughts.json").write_text(json.dumps(trace.encode()), encoding="utf-8")
        game.run()
    game_log, results, predictions = recorder.build_game_log(*names), [], []
    for team, side in zip(spec.sides, SIDES, strict=True):
        goals = int(game_log.get_goals(side)[-1])
        results.append(TeamResult(team.name, goals, has_coach=has_coach(team)))
        predictions.append([p for row in game.memories[side] for p in get_pass_predictions(row)])
    return game_log, results, predictions, None


@functools.cache
def _compute_loaded_digest() -> str:
    """Cached, since later edits do not reach this process or its forks."""
    return models.compute_source_digest(Kind.EMBEDDED, [])


def _play_over_udp(spec: MatchSpec, directory: Path) -> _RawMatch:
    _check_inputs(spec)
    args = spec, directory, list(filter(has_coach, spec.sides))
    try:
        results, seed = isolation.call(udp_match.supervise_match, *args, private=spec.is_private)
    finally:
        if not shutil.disk_usage(directory).free:  # the server truncates its logs without an error
            raise InputError(f"{directory.parent}: no space left for the server's logs")
    _check_inputs(spec)  # the teams read their files after the first check
    predictions = [_read_pass_log(directory / f"{side}.passes") for side in udp_match.SIDE_LABELS]
    return read_game(directory / "match.rcg"), results, predictions, seed


def _read_pass_log(path: Path) -> list[PassPrediction]:
    rows = csv.reader(path.read_text(encoding="ascii").splitlines() if path.exists() else [])
    return [(int(row[0]), int(row[1]), float(row[2])) for row in rows if row[0].isdigit()]


def _check_inputs(spec: MatchSpec) -> None:
    """Raise InputError if the code or a team's files have changed: new processes reread them."""
    if models.compute_source_digest(spec.series.server, spec.series.teams) != spec.series.code:
        raise InputError("Formica's code has changed since the series began")
    for team in spec.sides:
        check_unchanged(team)


def _pack_files(directory: Path) -> dict[str, bytes]:
    logs = [*directory.glob("*.rc[gl]"), *directory.glob("*.json")]
    files = {f"{path.name}.gz": gzip.compress(path.read_bytes(), 1, mtime=0) for path in logs}
    outputs = directory.glob("*.txt")
    return files | {path.name: path.read_bytes()[-MAX_OUTPUT_BYTES:] for path in outputs}
