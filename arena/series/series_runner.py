"""Runs a series: claims its directory, plays and stores the missing matches, writes the report."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numba

from agents.coach.coach import Coach, make_coach_step
from agents.player.cycle import step
from agents.player.team import DEFAULT_TEAM
from agents.protocol.squad import precompile_step
from arena.executors import Executor, ExecutorConfig, create_executor
from arena.series.match import play_match
from arena.series.models import MatchAttempt, MatchSpec, SeriesSpec
from arena.series.progress import SeriesProgress
from arena.series.series_builder import build_series, check_playable, resume_series
from arena.series.series_report import has_game_log, write_series_report
from arena.series.server import Kind
from arena.series.store import SeriesStore
from arena.series.summary import Summary, summarise_series
from arena.series.team_specs import get_team
from learning.errors import InputError

MAX_ATTEMPTS = 3  # of one match
IN_PROCESS_LOG_COUNT = 4  # any other match can be repeated from its seed
CORES_PER_UDP_MATCH = 2  # its 25 processes keep about that many busy
WARM_UP_OPTIONS = {"server::half_time": "3", "server::kick_off_wait": "3"}  # the coach acts in it

type Logger = Callable[[str], None]
type MatchExecutor = Executor[MatchSpec, MatchAttempt]


class RunOptions(NamedTuple):
    """How a series is run. No option changes a result, so a series may resume with others."""

    match_count: int = 1
    jobs: int | None = None
    scheduler: str | None = None
    log_count: int | None = None  # the number of first matches whose logs are kept
    open_network: bool = False


def run_series(
    series: SeriesSpec, options: RunOptions, store: SeriesStore, log: Logger = print
) -> Summary:
    """Play the matches of `series` that `store` lacks, write the report, and return the summary."""
    if store.has_results() and (stored_series := store.read_series()):
        series = resume_series(series, stored_series)
    specs = [_make_spec(series, number, options) for number in range(1, options.match_count + 1)]
    if not options.scheduler:
        for spec in specs[:2]:  # the rest have the same teams
            check_playable(spec)
    with store.claim_directory(series):
        progress = SeriesProgress(series, len(specs), store.read_results().values())
        if progress.results:
            log(f"Resuming {store.directory}: {len(progress.results)} of {len(specs)} are stored")
        if not progress.is_finished:
            missing = [spec for spec in specs if spec.number not in progress.results]
            with _create_executor(missing, options, log) as executor:
                server = f"{series.server}{'' if series.is_synchronous else ' in real time'}"
                capacity = executor.get_capacity()
                log(f"Playing on {server}, {capacity} at a time, into {store.directory}")
                play_matches(missing, progress, store, executor, log)
        if options.log_count != 0:
            _restore_featured_logs(progress, options, store, log)
        summary = summarise_series(progress, store)
        return summary | {"report": str(write_series_report(summary, progress, store))}


def play_matches(
    specs: Iterable[MatchSpec],
    progress: SeriesProgress,
    store: SeriesStore,
    executor: MatchExecutor,
    log: Logger,
) -> None:
    """Play and store `specs` until `progress` is finished. An invalid match is played again."""
    pending, failure_counts = deque(specs), Counter[int]()
    server_seeds = {result.server_seed for result in progress.results.values()}
    for spec, attempt in executor.run_jobs(pending):
        # One machine's servers start a second apart, but those of a cluster may coincide.
        if attempt.result and (seed := attempt.result.server_seed) and seed in server_seeds:
            attempt = MatchAttempt(error=f"its server had the seed {seed} of another match")
        result, title = attempt.result, f"match {spec.number}"
        if result and not (spec.keep_logs or progress.may_be_extreme(result)):
            attempt.files = {}
        directory = store.save_attempt(spec, attempt)
        if result:
            server_seeds.add(result.server_seed)
            progress.add_result(result)
            log(f"[{len(progress.results)}/{progress.match_count}] {title}: {result}")
            if progress.is_finished:
                return
            continue
        failure_counts[spec.number] += 1
        if failure_counts[spec.number] == MAX_ATTEMPTS:
            cause = f"{attempt.error}; see {directory}"
            raise InputError(f"{title} was spoiled {MAX_ATTEMPTS} times: {cause}")
        log(f"{title} is spoiled and will be replayed: {attempt.error}")
        pending.appendleft(spec)


def _make_spec(series: SeriesSpec, number: int, options: RunOptions) -> MatchSpec:
    log_count, is_in_process = options.log_count, MatchSpec(series, number).is_in_process
    if log_count is None:
        log_count = IN_PROCESS_LOG_COUNT if is_in_process else number
    keep_extreme_logs = log_count > 0 and not is_in_process  # a match over UDP cannot be repeated
    return MatchSpec(series, number, number <= log_count, options.open_network, keep_extreme_logs)


def _restore_featured_logs(
    progress: SeriesProgress, options: RunOptions, store: SeriesStore, log: Logger
) -> None:
    """Repeat the featured in-process matches that have no logs, and store the logs."""
    featured = progress.select_featured().values()
    numbers = {result.number for result in featured if not has_game_log(result, store)}
    specs = [MatchSpec(progress.series, number, is_repeat=True) for number in sorted(numbers)]
    if not (specs := [spec for spec in specs if spec.is_in_process]):
        return
    log("Repeating the best and the worst match for the report's replays")
    with _create_executor(specs, options, lambda line: None) as executor:
        for spec, attempt in executor.run_jobs(deque(specs)):
            stored, repeated = progress.results[spec.number], attempt.result
            if repeated and (repeated.team, repeated.opponent) == (stored.team, stored.opponent):
                store.add_logs(spec.number, attempt.files)
            else:
                cause = attempt.error or "its seed gave another result, as with a random extension"
                log(f"match {spec.number} has no replay: {cause}")


def _create_executor(specs: list[MatchSpec], options: RunOptions, log: Logger) -> MatchExecutor:
    if not options.scheduler:
        _load_compiled_code(specs, log)
    cores_per_match = 1 if all(spec.is_in_process for spec in specs) else CORES_PER_UDP_MATCH
    jobs = options.jobs or max(1, (os.process_cpu_count() or 1) // cores_per_match)
    config = ExecutorConfig(min(jobs, len(specs)), options.scheduler)
    return create_executor(play_match, lambda cause: MatchAttempt(error=cause), config)


def _load_compiled_code(specs: list[MatchSpec], log: Logger) -> None:
    """Compile or load the code once, so that no job has to."""
    teams = [get_team(team) for team in specs[0].series.teams if team.team]
    if not teams or numba.config.DISABLE_JIT:
        return
    log("Loading the compiled code. The first run compiles it, which takes a minute or two")
    if any(spec.is_in_process for spec in specs):
        warm_up = build_series(Kind.EMBEDDED, DEFAULT_TEAM, options=WARM_UP_OPTIONS)
        play_match(MatchSpec(warm_up, 1, specs[0].keep_logs))
    for team in teams:
        precompile_step(step, team.new_memory())
        if team.coach is not None:
            make_coach_step(Coach(team.coach))
