"""Embedded matches that training and experiments play in bulk, locally or on a Dask cluster."""

import functools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NoReturn

from agents.game.pitch import LEFT, RIGHT
from agents.player.team import Team, list_presets, load_team
from arena.analysis.game_log import GameLog
from arena.executors import Executor, ExecutorConfig, create_executor
from arena.series.frame_recorder import FrameRecorder
from arena.series.models import EMBEDDED_SOURCES, digest_sources
from arena.series.series_builder import DEFAULT_MATCH_OPTIONS
from arena.series.team_specs import TeamSpec, get_team
from arena.simulator.play import lineup, open_game
from learning.errors import InputError

# Two simpler planners and five styles, so that nothing is fitted to one opponent.
DEFAULT_OPPONENTS = ("handset", "appraising", "press", "block", "trap", "wings", "direct")
FULL_MATCH_OPTIONS = DEFAULT_MATCH_OPTIONS | {"server::kick_off_wait": "10"}
# One half is representative, since stamina is budgeted by the half.
ONE_HALF_OPTIONS = FULL_MATCH_OPTIONS | {"server::nr_normal_halfs": "1"}
WARM_UP_OPTIONS = FULL_MATCH_OPTIONS | {"server::half_time": "3"}
# The source that sets up and scores these matches. EMBEDDED_SOURCES is what plays.
SCORING_SOURCES = (
    "arena/analysis/*.py",
    "arena/pass_training/counterfactuals.py",
    "arena/series/frame_recorder.py",
    "arena/series/series_builder.py",
    "arena/training_matches.py",
    "arena/tuning/*.py",
    "arena/value_training/*.py",
)


def resolve_team_name(text: str) -> str:
    """Validate the team `text`, and return a preset's name or an absolute path."""
    name = text.lower() if text.lower() in list_presets() else str(Path(text).absolute())
    load_cached_team(name)
    return name


@functools.cache
def load_cached_team(name: str) -> Team:
    """Load a team once for this process and its forks. A Dask worker needs `get_team`."""
    return load_team(name)


def load_team_spec(text: str) -> TeamSpec:
    """Validate the preset or team file `text`, and return its name with its fingerprint."""
    name = resolve_team_name(text)
    spec = TeamSpec(Path(name).stem, load_cached_team(name).fingerprint, team=name)
    get_team(spec)  # forks inherit the cached team, so a later edit cannot reach them
    return spec


def list_team_files(specs: Iterable[TeamSpec]) -> list[Path]:
    """Return every file that the teams of `specs` are read from."""
    return [path for spec in specs for path in get_team(spec).files]


@functools.cache
def compute_code_digest() -> str:
    """Return a digest of the source that plays and scores a match, as this process loaded it."""
    return digest_sources(EMBEDDED_SOURCES + SCORING_SOURCES)


def get_our_side(seed: int) -> int:
    """Return LEFT for an even seed and RIGHT for an odd one, so that sides alternate."""
    return LEFT if seed % 2 == 0 else RIGHT


def order_by_side[Side](ours: Side, theirs: Side, seed: int) -> tuple[Side, Side]:
    """Return the left side and the right side of the match with `seed`."""
    return (ours, theirs) if get_our_side(seed) == LEFT else (theirs, ours)


def record_match(left: Team, right: Team, seed: int, options: Mapping[str, str]) -> GameLog:
    """Return the frames of one match. No coach saves knowledge, so matches are independent."""
    sides = lineup(left, may_save=False), lineup(right, may_save=False)
    with open_game(sides, seed, options) as game:
        recorder = FrameRecorder(game)
        game.run()
    return recorder.build_game_log("Left", "Right")


def play_warm_up_match() -> GameLog:
    """Compile or load the code of `record_match` once, so that no job has to."""
    team = load_cached_team(DEFAULT_OPPONENTS[0])
    return record_match(team, team, 0, WARM_UP_OPTIONS)


def open_match_executor[Job, Result](
    play: Callable[[Job], Result], config: ExecutorConfig
) -> Executor[Job, Result]:
    """Return an executor of `play`. A crash, or a worker with other code, is an InputError."""
    if config.scheduler:
        play = functools.partial(_play_on_worker, compute_code_digest(), play)
    return create_executor(play, _raise_crash, config)


def _play_on_worker[Job, Result](digest: str, play: Callable[[Job], Result], job: Job) -> Result:
    if compute_code_digest() != digest:
        raise InputError("a Dask worker has loaded other code: update and restart it")
    return play(job)


def _raise_crash(cause: str) -> NoReturn:
    raise InputError(f"a match failed: {cause}")
