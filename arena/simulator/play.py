"""The embedded match runner: every match in this process starts in `open_game`."""

import contextlib
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from agents.coach.coach import Coach
from agents.coach.observer import observe_cycle
from agents.game.pitch import TEAM_SIZE
from agents.player.cycle import step
from agents.player.team import Team, load_team
from arena.simulator.game import Game, Lineup
from arena.simulator.logs import LOG_SUFFIXES, Logs, get_log_suffix
from arena.simulator.settings import TEAM_NAME, SimulatorSettings
from learning.errors import InputError

DEFAULT_NAMES = ("Formica", "Opponent")


class PlayResult(NamedTuple):
    """The score of a match, left team first, and the paths of its logs."""

    goals: tuple[int, int]
    penalties: tuple[int, int] | None  # scored in the shoot-out, if there was one
    game_log: Path | None
    text_log: Path | None
    cpu_seconds: float

    def __repr__(self) -> str:
        fields = self._asdict() | {"cpu_seconds": round(self.cpu_seconds, 2)}
        return f"PlayResult({', '.join(f'{k}={v}' for k, v in fields.items() if v is not None)})"


def lineup(team: Team | str | Path, players: int = TEAM_SIZE, may_save: bool = True) -> Lineup:
    """Return a new side for one `Game`. Unless `may_save`, its coach saves no knowledge."""
    team = team if isinstance(team, Team) else load_team(team)
    if team.coach is not None and not may_save:
        team = team.with_coach({"save": None})
    coach = None if team.coach is None else Coach(team.coach)
    return Lineup(players, step, team.new_memory(), coach=coach, watch=observe_cycle)


@contextlib.contextmanager
def open_game(
    sides: tuple[Lineup, Lineup],
    seed: int,
    options: Mapping[str, str],
    log_paths: tuple[Path | None, Path | None] = (None, None),
    names: tuple[str, str] = DEFAULT_NAMES,
) -> Iterator[Game]:
    """Yield a game to run, left side first.

    `server::auto_mode` is on unless `options` set it. `log_paths` are the game log and text log.
    """
    settings = SimulatorSettings({"server::auto_mode": "true", **options})
    game = Game(*sides, seed, settings)
    with Logs(game, settings, list(names), *log_paths):
        yield game


def play(
    left: Team | str | Path,
    right: Team | str | Path,
    seed: int = 0,
    options: Mapping[str, str] | None = None,
    logs: Path | str | None = None,
    names: tuple[str, str] = DEFAULT_NAMES,
) -> PlayResult:
    """Play a whole match. Each team is a `Team`, a preset's name or the path of a team file.

    `options` are rcssserver's, as in {"server::half_time": "30"}. The directory `logs` receives
    `match.rcg` and `match.rcl`, with `.gz` if compressed. Raise ExtensionError as `Game.run` does.
    """
    if names[0] == names[1] or not all(map(TEAM_NAME.fullmatch, names)):
        raise InputError(f"{names}: teams need different names, of 1 to 15 letters, digits, - or _")
    start_time = time.process_time()
    options = {**(options or {}), "server::auto_mode": "true"}
    settings = SimulatorSettings(options)
    rules = settings.rules
    if settings.params.server.half_time <= 0 or (rules.coach and not rules.coach_w_referee):
        raise InputError("a match needs a referee and server::half_time above 0, or it never ends")
    suffixes = [get_log_suffix(settings.server_options, log_type) for log_type in LOG_SUFFIXES]
    game_log, text_log = (Path(logs, f"match{suffix}") if logs else None for suffix in suffixes)
    sides = lineup(left), lineup(right)
    with open_game(sides, seed, options, (game_log, text_log), names) as game:
        game.run()
    left_state, right_state = game.match.teams
    goals = int(left_state.goals), int(right_state.goals)
    scored = int(left_state.penalties_scored), int(right_state.penalties_scored)
    penalties = scored if game.match.shootout.decided else None
    return PlayResult(goals, penalties, game_log, text_log, time.process_time() - start_time)
