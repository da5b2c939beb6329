"""The Python interface to a match in this process."""

import contextlib
import copy
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol, Self, cast

import numba
import numpy as np

from agents.game.coach_commands import CoachCommand, TypeChange
from agents.game.command import Command, clear_command
from agents.game.extension_scope import MatchScope, supervise_extensions
from agents.game.modes import Mode
from agents.game.numbering import SIDES, UNUMS, get_player_index
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.pitch import LEFT, NEITHER, RIGHT, TEAM_SIZE
from agents.protocol.ffi import OBSERVER_TYPE, STEP_TYPE, Observer, Step, get_function_address
from arena.simulator.coach_limits import CoachLimits, CommandRefusedError
from arena.simulator.copying import Memo, copy_views
from arena.simulator.game_snapshot import GameSnapshot, detach_coach
from arena.simulator.player_types import draw_player_types
from arena.simulator.referee.mode_changes import change_mode
from arena.simulator.rng import seed_rng
from arena.simulator.roster import add_player, initialize_players
from arena.simulator.serialization import format_mode
from arena.simulator.settings import SimulatorSettings
from arena.simulator.state import COACH_INDICES, Match, Snapshot
from arena.simulator.step_loop import MemoryBuffer, run_cycles
from learning.callbacks import raise_pending_interrupt
from learning.compiled import first_class
from learning.records import Array, allocate_records, get_dtype
lazy from agents.player.memory import has_extension

TRACE_LENGTH = 64  # snapshots passed to the followers at a time
MAX_CYCLES_PER_CALL = 500  # of compiled code, as only Python handles Ctrl-C
NO_MEMORY = cast(MemoryBuffer, np.zeros(0, np.uint8))


@first_class
def step_idle(
    memory: MemoryBuffer, params: Array[Params], percepts: Array[Percept], commands: Array[Command]
) -> None:
    """Give no command. It is the step of players that are controlled from outside."""
    clear_command(commands[0])


@first_class
def observe_nothing(memory: MemoryBuffer, params: Array[Params], percepts: Array[Percept]) -> bool:
    """Return False. It is the `Lineup.watch` of a team without a coach."""
    return False


class EmbeddedCoach(Protocol):
    """The Python part of a coach. `Lineup.watch` updates its `memory` in every cycle."""

    memory: MemoryBuffer

    def compute_commands(
        self, params: Array[Params], percepts: Array[Percept]
    ) -> list[CoachCommand]:
        """Return the commands of a cycle in which `Lineup.watch` returned True."""


class Follower(Protocol):
    """An observer that gets every cycle and every coach command, in order."""

    def take_scenes(self, scenes: Array[Snapshot]) -> None:
        """Receive consecutive snapshots. The array is reused, so copy what is to be kept."""

    def take_order(self, time: int, stoppage: int, side: int, order: CoachCommand) -> None:
        """Receive a coach's command, whether or not the limits allow it."""


@dataclass(frozen=True)
class Lineup:
    """One side of a game. Unum 1 is the goalie."""

    players: int = TEAM_SIZE
    step: Step = step_idle
    memory: MemoryBuffer | bytes = b""  # each player starts with a copy
    gaussian_see: bool = True
    coach: EmbeddedCoach | None = None
    watch: Observer = observe_nothing


class Game:
    """A match. Between runs, read and change `match`, the pending `commands` and `memories`.

    `match` is the true state, which the functions of `arena.simulator.trainer` take.
    `copy.deepcopy` and `copy.copy` give an independent game, with its own coaches and followers.
    """

    def __init__(
        self,
        left: Lineup,
        right: Lineup,
        seed: int = 0,
        options: Mapping[str, str] | SimulatorSettings | None = None,
    ) -> None:
        if not isinstance(options, SimulatorSettings):
            options = SimulatorSettings({"server::auto_mode": "true", **(options or {})})
        self.matches = allocate_records(Match)
        self.match = self.matches[0]
        self._record = record = np.asarray(self.matches)
        self.params = cast(Array[Params], record["params"])
        self.percepts = cast(Array[Percept], record["percepts"][0])
        self.commands = cast(Array[Command], record["commands"][0])
        self.lineups = {LEFT: left, RIGHT: right}
        self.memories = {
            side: np.tile(np.frombuffer(cast(Any, lineup.memory), np.uint8), (TEAM_SIZE, 1))
            for side, lineup in self.lineups.items()
        }
        self._initialize_match(options, seed)
        self.coach_limits = {side: CoachLimits(self.match, side) for side in SIDES}
        self.followers: list[Follower] = []
        self._extension_scope = MatchScope()
        self._coaches = {side: each.coach for side, each in self.lineups.items() if each.coach}
        self._shared_coach_sides: set[int] = set()  # whose attributes a snapshot holds
        self.deliver_message: Callable[[int, Any], None] = self._deliver_advice
        self._snapshots = allocate_records(Snapshot, TRACE_LENGTH)
        self._trace = np.asarray(self._snapshots).view(np.uint64).reshape(TRACE_LENGTH, -1)
        self._loop_arguments = (
            *(self.matches, self.params, self.percepts, self.commands),
            *self.memories.values(),
            *(each.coach.memory if each.coach else NO_MEMORY for each in (left, right)),
            record.view(np.uint64),
        )

    def __repr__(self) -> str:
        match, (left, right) = self.match, self.match.teams
        return (
            f"<Game of {left.player_count} v {right.player_count} players: time {match.time},"
            f" {format_mode(match.mode, match.side)}, score {left.goals}:{right.goals}>"
        )

    def __deepcopy__(self, memo: Memo) -> Self:
        self._check_copyable()
        clone = memo[id(self)] = object.__new__(type(self))
        try:
            copy_views(self, memo)
            vars(clone).update(copy.deepcopy(vars(self), memo))
        except TypeError as error:
            raise TypeError(f"cannot copy this Game: {error}") from error
        return clone

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __getstate__(self) -> NoReturn:
        raise TypeError(
            "cannot pickle a Game: use copy.deepcopy, or construct it in the other process from"
            " the same lineups, seed and options"
        )

    def _check_copyable(self) -> None:
        if any(map(has_extension, self.memories.values())):
            raise TypeError(
                "cannot copy this Game: a team has an extension, whose notes and globals are"
                " outside the game"
            )

    def take_snapshot(self) -> GameSnapshot:
        """Return the state of the match, its random numbers, players and coaches."""
        self._check_copyable()
        coach_memories = [np.asarray(coach.memory) for coach in self._coaches.values()]
        buffers = [self._record.view(np.uint8), *self.memories.values(), *coach_memories]
        self._shared_coach_sides = set(self._coaches)
        return GameSnapshot(
            [(buffer, buffer.copy()) for buffer in buffers],
            {side: limits.copy_state() for side, limits in self.coach_limits.items()},
            {side: vars(coach).copy() for side, coach in self._coaches.items()},
        )

    def restore_snapshot(self, snapshot: GameSnapshot) -> None:
        """Return to `snapshot`, from which the game repeats exactly. Followers are not rewound."""
        if not np.may_share_memory(snapshot.buffers[0][0], self._record):
            raise ValueError("snapshot was taken from another Game")
        for buffer, content in snapshot.buffers:
            buffer[:] = content
        self.coach_limits = {side: snapshot.coach_limits[side].copy_state() for side in SIDES}
        for side, coach in self._coaches.items():
            coach.__dict__ = snapshot.coach_attributes[side].copy()
        self._shared_coach_sides = set(self._coaches)

    def _initialize_match(self, settings: SimulatorSettings, seed: int) -> None:
        match, options = self.match, settings.server_options
        match.params, match.rules = settings.params, settings.rules
        play_seed, types_seed = np.random.SeedSequence(seed).spawn(2)
        seed_rng(match.rng, play_seed)
        rng = np.random.default_rng(types_seed if settings.types_seed < 0 else settings.types_seed)
        draw_player_types(match.params, settings.type_ranges, rng)
        initialize_players(self.matches)
        match.teams[0].goals, match.teams[1].goals = options.start_goal_l, options.start_goal_r
        for side, lineup in self.lineups.items():
            for unum in UNUMS[: max(0, lineup.players)]:
                add_player(self.matches, side, unum == 1, lineup.gaussian_see)
            match.gets_full_state[COACH_INDICES[side]] = lineup.coach is not None
        change_mode(match, Mode.BEFORE_KICK_OFF, NEITHER)

    @property
    def cycle(self) -> int:
        """The number of steps so far, including those in which the clock was stopped."""
        return int(self._record["cycle"][0])

    @property
    def is_over(self) -> bool:
        """Whether the play mode is time_over."""
        return bool(self._record["mode"][0] == Mode.TIME_OVER)

    def run(self, cycles: int | None = None) -> None:
        """Run `cycles` steps, or to the end. Then raise ExtensionError if an extension raised."""
        with supervise_extensions(self._extension_scope):
            self._run_steps(cycles)

    def _run_steps(self, cycles: int | None) -> None:
        end_cycle = math.inf if cycles is None else self.cycle + cycles
        while self.cycle < end_cycle and not (cycles is None and self.is_over):
            for side in SIDES:
                for message in self.coach_limits[side].take_due_messages():
                    self.deliver_message(side, message)
            trace = self._trace if self.followers else self._trace[:0]
            stop_cycle = min(end_cycle, self.cycle + MAX_CYCLES_PER_CALL)
            _compile_step_loop()(*self._loop_arguments, self._addresses, trace, stop_cycle)
            raise_pending_interrupt()
            if self.followers:
                snapshots = self._snapshots[: self._record["trace_length"][0]]
                self._record["trace_length"] = 0
                for follower in self.followers:
                    follower.take_scenes(snapshots)
            for side, has_orders in zip(SIDES, self._record["coach_has_orders"][0], strict=True):
                if has_orders:
                    self._run_coach(side)

    @functools.cached_property
    def _addresses(self) -> tuple[int, ...]:
        lineups = self.lineups.values()
        steps = [get_function_address(each.step, STEP_TYPE) for each in lineups]
        return *steps, *(get_function_address(each.watch, OBSERVER_TYPE) for each in lineups)

    def _run_coach(self, side: int) -> None:
        coach, percepts = self._coaches[side], self.percepts[COACH_INDICES[side] :][:1]
        if side in self._shared_coach_sides:
            self._shared_coach_sides.remove(side)
            detach_coach(coach)
        self.execute_orders(side, coach.compute_commands(self.params, percepts))

    def execute_orders(self, side: int, orders: Sequence[CoachCommand]) -> None:
        """Execute those of a coach's `orders` that its limits allow, and ignore the others."""
        for order in orders:
            for follower in self.followers:
                follower.take_order(self.match.time, self.match.stoppage, side, order)
            with contextlib.suppress(CommandRefusedError):
                if isinstance(order, TypeChange):
                    self.coach_limits[side].change_player_type(order.unum, order.type_id)
                else:
                    self.coach_limits[side].queue_message(order.channel, np.array(order.advice))

    def _deliver_advice(self, side: int, advice: Array[Any]) -> None:
        np.asarray(self.percepts)["advice"][get_player_index(side, 1) :][:TEAM_SIZE] = advice


@functools.cache
def _compile_step_loop() -> Callable[..., None]:
    """Return `run_cycles` without the dispatch on its arguments' types, which is slow."""
    if numba.config.DISABLE_JIT:
        return run_cycles
    types = numba.types
    records = [numba.from_dtype(get_dtype(each))[::1] for each in (Match, Params, Percept, Command)]
    memories = (types.uint8[:, ::1], types.uint8[:, ::1], types.uint8[::1], types.uint8[::1])
    words, trace = types.uint64[::1], types.uint64[:, ::1]
    signature = (*records, *memories, words, types.UniTuple(types.int64, 4), trace, types.int64)
    return cast(Any, run_cycles).compile(signature)
