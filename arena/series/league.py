"""A round robin: one series for each pair of teams, in a subdirectory named after both."""

import itertools
import random
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.series.models import SEED_LIMIT, MatchSpec, SeriesSpec
from arena.series.ratings import LeagueScore, Rating, fit_ratings
from arena.series.series_builder import build_series, check_playable
from arena.series.series_runner import Logger, RunOptions, run_series
from arena.series.server import Kind, Options
from arena.series.store import SeriesStore, open_json, write_json
from arena.series.team_specs import NAME_SUFFIXES, parse_team_spec
from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX
from learning.outputs import claim_output

MAX_TEAMS = len(NAME_SUFFIXES)
INDEX_NAME = "league.json"


class LeagueSpec(NamedTuple):
    """All inputs that affect results. `teams` are as `formica match --team` takes them."""

    teams: Sequence[str]
    server: Kind
    options: Options
    seed: int | None  # None is the stored seed, or else a random one


def run_league(
    spec: LeagueSpec, options: RunOptions, directory: Path, log: Logger
) -> dict[str, Any]:
    """Play the matches that `directory` lacks, and return and store the table."""
    names, index_path = _name_teams(spec.teams), directory / INDEX_NAME
    seed = _choose_seed(index_path, spec.seed)
    # By name, so that a league resumes with its teams in any order, or with more of them.
    pairs = itertools.combinations(sorted(range(len(names)), key=names.__getitem__), 2)
    series = {pair: _build_pair_series(spec, names, pair, seed) for pair in pairs}
    for each in () if options.scheduler else series.values():
        check_playable(MatchSpec(each, 1, open_network=options.open_network))
    with claim_output(index_path, "a league", lambda _: True):  # `_choose_seed` has read it
        if not index_path.exists():
            write_json(index_path, {"seed": seed})
        scores, summaries = list[LeagueScore](), []
        for number, (pair, each) in enumerate(series.items(), 1):
            team, opponent = (names[index] for index in pair)
            log(f"Series {number} of {len(series)}: {team} against {opponent}")
            store = SeriesStore(directory / f"{team}+{opponent}")
            summary = run_series(each, options, store, log)
            results = (r for r in store.read_results().values() if r.number <= options.match_count)
            scores += [LeagueScore(*pair, r.team.goals, r.opponent.goals) for r in results]
            keys = ("goals_for", "goals_against", "goal_difference", "intervals", "report")
            summaries.append({"team": team, "opponent": opponent} | {k: summary[k] for k in keys})
        league = {"server": str(spec.server), "seed": seed, "matches": len(scores)}
        league |= {"table": _build_table(names, scores), "series": summaries}
        write_json(index_path, league)
    return league | {"folder": str(directory)}


def format_league(league: dict[str, Any]) -> Iterator[str]:
    """Yield the lines of the table that `run_league` returned."""
    yield "{matches} matches on the {server} server, seed {seed}".format(**league)
    yield f"{'team':17}{'wins':>6}{'draws':>6}{'losses':>7}{'goals':>12}{'rating':>8}  95% interval"
    for row in league["table"]:
        goals = "{goals_for}:{goals_against}".format(**row)
        interval = "{:+.2f} to {:+.2f}".format(*row["interval"]) if row["interval"] else "unknown"
        record = "{name:17}{wins:6}{draws:6}{losses:7}".format(**row)
        yield f"{record}{goals:>12}{row['rating']:+8.2f}  {interval}"
    yield f"\nRatings are in goals a match. Results and reports: {league['folder']}"


def _name_teams(teams: Sequence[str]) -> list[str]:
    if not 2 <= len(teams) <= MAX_TEAMS:
        raise InputError(f"a league has 2 to {MAX_TEAMS} teams, not {len(teams)}")
    names: list[str] = []
    for text in teams:
        names.append(parse_team_spec(text, names).name)
    return names


def _choose_seed(index_path: Path, seed: int | None) -> int:
    directory = index_path.parent
    if not index_path.exists():
        if any(not path.name.startswith(TEMPORARY_PREFIX) for path in directory.glob("*")):
            raise InputError(f"{directory} holds files but no league: choose another --out")
        return random.randrange(SEED_LIMIT) if seed is None else seed
    with open_json(index_path) as fields:
        stored_seed = int(fields["seed"])
    if seed not in (None, stored_seed):
        raise InputError(f"{directory} holds a league of seed {stored_seed}: choose another --out")
    return stored_seed


def _build_pair_series(
    spec: LeagueSpec, names: Sequence[str], pair: tuple[int, int], seed: int
) -> SeriesSpec:
    first, second = pair
    pair_seed = zlib.crc32(f"{seed} {names[first]} {names[second]}".encode()) % SEED_LIMIT
    teams = spec.teams[first], spec.teams[second]
    return build_series(spec.server, *teams, options=spec.options, seed=pair_seed)


def _build_table(names: Sequence[str], scores: Sequence[LeagueScore]) -> list[dict[str, Any]]:
    ratings = fit_ratings(scores, len(names))
    rows = [_build_row(index, name, ratings[index], scores) for index, name in enumerate(names)]
    return sorted(rows, key=lambda row: (-row["rating"], row["name"]))


def _build_row(
    index: int, name: str, rating: Rating, scores: Sequence[LeagueScore]
) -> dict[str, Any]:
    goals = [(s.goals_for, s.goals_against) for s in scores if s.team_index == index]
    goals += [(s.goals_against, s.goals_for) for s in scores if s.opponent_index == index]
    return {
        "name": name,
        "rating": rating.value,
        "interval": rating.interval,
        "wins": sum(ours > theirs for ours, theirs in goals),
        "draws": sum(ours == theirs for ours, theirs in goals),
        "losses": sum(ours < theirs for ours, theirs in goals),
        "goals_for": sum(ours for ours, _ in goals),
        "goals_against": sum(theirs for _, theirs in goals),
    }
