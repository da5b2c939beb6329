"""Builds a series from a user's arguments, and rejects one that cannot be played."""

import dataclasses
import random
import sys
from pathlib import Path
from typing import Any

from agents.coach.settings import read_settings
from agents.player.team import DEFAULT_TEAM, load_team
from arena.series import isolation
from arena.series.models import SEED_LIMIT, MatchSpec, SeriesSpec, compute_source_digest
from arena.series.server import Kind, Options, find_rcssserver
from arena.series.statistics import MIN_PAIRS
from arena.series.team_specs import TeamSpec, get_team, load_with_knowledge, parse_team_spec
from arena.simulator.settings import BOOLEAN_VALUES, SimulatorSettings
from learning.errors import InputError

# Two halves in synch mode, with no extra time. A user's options override these.
DEFAULT_MATCH_OPTIONS: Options = {
    "server::synch_mode": "true",
    "server::nr_extra_halfs": "0",
    "server::penalty_shoot_outs": "false",
    "server::kick_off_wait": "50",  # after the last player, for coaches to join and pick types
}


def build_series(
    server: Kind,
    team: str,
    opponent: str | None = None,
    baseline: str | None = None,
    options: Options | None = None,
    seed: int | None = None,
    cap: int | None = None,
) -> SeriesSpec:
    """Return a series of teams as `--team` takes them. With no `opponent`, `baseline` is it."""
    if cap is not None and cap < 2 * MIN_PAIRS:
        raise InputError(
            f"a comparison of fewer than {2 * MIN_PAIRS} matches cannot reach a verdict at the"
            f" 5% level, so -n cannot be {cap}"
        )
    if cap is not None and cap % 2:
        raise InputError(f"a comparison plays matches in pairs, so -n cannot be {cap}")
    if baseline is not None and opponent is None:
        opponent, baseline = baseline, None
    options = DEFAULT_MATCH_OPTIONS | (options or {})
    _check_options(server, options)
    teams: list[TeamSpec] = []
    for text in (team, DEFAULT_TEAM if opponent is None else opponent, baseline):
        if text is not None:
            teams.append(parse_team_spec(text, [spec.name for spec in teams]))
    if seed is None:
        seed = random.randrange(0, SEED_LIMIT, 2)
    code, baseline_spec = compute_source_digest(server, teams), teams[2] if baseline else None
    return SeriesSpec(server, teams[0], teams[1], options, seed, code, baseline_spec, cap)


def resume_series(series: SeriesSpec, stored: SeriesSpec) -> SeriesSpec:
    """Return `series` with the inputs of `stored` wherever its own matches have changed them.

    Those are a knowledge file that a coach saves to, and files that a start command has created.
    """
    coaches = [get_team(team).coach for team in series.teams if team.team]
    save_options = [read_settings(coach).save for coach in coaches if coach]
    saved_paths = {path.resolve() for path in save_options if path}
    teams: dict[str, Any] = {
        role: _resume_team(team, stored.roles[role], saved_paths)
        for role, team in series.roles.items()
        if role in stored.roles
    }
    return dataclasses.replace(series, **teams)


def _resume_team(team: TeamSpec, stored: TeamSpec, saved_paths: set[Path]) -> TeamSpec:
    if team.command:
        if stored.command and stored.files.items() <= team.files.items():
            return dataclasses.replace(team, fingerprint=stored.fingerprint, files=stored.files)
        return team
    snapshot = load_team(str(team.team)).knowledge
    if snapshot and snapshot.path.resolve() in saved_paths:
        fingerprint = load_with_knowledge(str(team.team), stored.knowledge).fingerprint
        return dataclasses.replace(team, fingerprint=fingerprint, knowledge=stored.knowledge)
    return team


def _check_options(server: Kind, options: Options) -> None:
    if server == Kind.EMBEDDED:
        SimulatorSettings(options)  # rcssserver validates its own when it starts
    enabled = {name for name, value in options.items() if BOOLEAN_VALUES.get(value.lower())}
    lacks_referee = "server::coach" in enabled and "server::coach_w_referee" not in enabled
    if lacks_referee or options.get("server::half_time", "").startswith(("-", "0")):
        raise InputError("with no referee or no server::half_time above 0, a match would never end")


def check_playable(spec: MatchSpec) -> None:
    """Raise InputError if this machine cannot play the match `spec`."""
    if spec.is_in_process:
        return
    if sys.platform != "linux":
        raise InputError("matches over UDP need Linux, to account for a team's processes")
    if spec.series.server == Kind.RCSSSERVER:
        find_rcssserver()
    if spec.is_private:
        isolation.find_unshare_command()
        return
    for team in spec.sides:
        if team.command and "{port}" not in team.command:
            raise InputError(f"the command of {team.name} needs {{port}}: each match has its own")
