"""The coach's Python part: from the observer's state to type changes and advice messages."""

import copy
import logging
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from agents.coach.duel_advice import DuelAdvisor
from agents.coach.duel_detection import MAX_PAYOFF
from agents.coach.knowledge import KnowledgeBase
from agents.coach.message_quota import MessageQuota
from agents.coach.observer import ObserverState, observe_cycle
from agents.coach.player_type_inference import infer_types
from agents.coach.settings import read_settings
from agents.coach.stamina_estimation import find_exhausted_players
from agents.coach.team_advice import assign_marks, compute_risk, split_into_lines
from agents.coach.type_assignment import TypeAssignment
from agents.game.advice import BIAS_STEPS, Advice
from agents.game.coach_commands import AdviceMessage, CoachCommand, TypeChange
from agents.game.modes import Mode
from agents.game.numbering import UNUMS
from agents.game.params import Params, ServerParams
from agents.game.percept import Card, Percept
from agents.game.pitch import LEFT, TEAM_SIZE
from learning.errors import InputError
from learning.games.automaton_learner import precompile_search
from learning.records import Array, allocate_records

type Commands = list[CoachCommand]

TYPE_INFERENCE_TIME = 30  # by this cycle most opponents have run enough to reveal their types
MIN_PLAY_ON_CYCLES = 100  # before the players' mean positions are meaningful
FORMATION_CHANGE_RISK = 0.5  # in magnitude
MILLISECONDS_PER_SECOND = 1000


class Coach:
    """The coach of one match. `settings` is `Team.coach`, or a mapping with keys of coach.yaml.

    Pass an earlier coach's `knowledge` to continue its learning. The constructor compiles all that
    `compute_commands` calls, so that nothing compiles during a match.
    """

    def __init__(self, settings: Mapping[str, Any], knowledge: KnowledgeBase | None = None) -> None:
        self.settings = read_settings(settings)
        self.knowledge = knowledge or KnowledgeBase(self.settings.prior_payoffs)
        if self.settings.knowledge and not knowledge:
            self.knowledge.restore(self.settings.knowledge)
        self._initial_knowledge = copy.deepcopy(self.knowledge) if self.settings.save else None
        self.advisor = DuelAdvisor(self.knowledge, self.settings.states)
        self.duel_batches: list[np.ndarray] = []  # the finished Duel records of both teams
        self.advice_messages: list[AdviceMessage] = []
        self.opponent_lines: list[list[int]] = []  # the unums of defence, midfield and attack

        states = allocate_records(ObserverState)
        self.memory: Any = np.asarray(states).view(np.uint8)  # for `observe_cycle`
        self._observer = states[0]
        self._quota: MessageQuota | None = None  # these two need the server's parameters
        self._types: TypeAssignment | None = None
        self._last_advice = np.asarray(allocate_records(Advice, TEAM_SIZE)).tobytes()
        precompile_search()
        TypeAssignment(allocate_records(Params), self.settings.weights)

    def compute_commands(self, params: Array[Params], percepts: Array[Percept]) -> Commands:
        """Return the commands to send now, in order. Call it before `clear_percept`."""
        observer, server, percept = self._observer, params[0].server, percepts[0]
        self._collect_duels(_get_team_slice(percept.side))
        if observer.mode == Mode.TIME_OVER:
            self._save_knowledge()
        if observer.mode == Mode.TIME_OVER or not percept.full.fresh:
            return []
        self._types = self._types or TypeAssignment(params, self.settings.weights)
        self._quota = self._quota or MessageQuota(server)
        commands: Commands = [*self._change_types(self._types, server, percept)]
        if percept.time >= observer.next_advice_time:
            observer.next_advice_time = percept.time + self.settings.interval
            if percept.time < TYPE_INFERENCE_TIME:
                observer.next_advice_time = TYPE_INFERENCE_TIME
            advice = self._compute_advice(self._types.decays, server, percept)
            commands += self._send_advice(self._quota, advice, percept.time)
        return commands

    def _collect_duels(self, ours: slice) -> None:
        duels = self._observer.duels
        finished = np.array(duels.rounds[: duels.finished_count])
        duels.rounds[0], duels.finished_count = duels.rounds[duels.finished_count], 0
        self.duel_batches.append(finished)
        fields = ["attacker", "defender", "play", "reply", "payoff"]
        for attacker, defender, play, reply, payoff in finished[fields].tolist():
            if ours.start <= attacker < ours.stop:
                self.advisor.add_attack(UNUMS[attacker - ours.start], play, reply, payoff)
            else:
                index = defender - ours.start
                self.knowledge.defence.add_round(index, play, reply, MAX_PAYOFF - payoff)

    def _save_knowledge(self) -> None:
        initial, self._initial_knowledge = self._initial_knowledge, None  # merge a match only once
        try:
            if self.settings.save and initial:
                self.knowledge.merge_into(self.settings.save, initial)
        except InputError as error:  # the match's result is still valid
            logging.getLogger(__name__).error("coach: %s", error)

    def _change_types(
        self, types: TypeAssignment, server: ServerParams, percept: Percept
    ) -> list[TypeChange]:
        observer, unums = self._observer, _find_active_unums(percept, percept.side)
        if percept.time == 0:
            is_allowed = observer.mode == Mode.BEFORE_KICK_OFF and self.settings.lineup
            return types.assign_initial_types(unums) if is_allowed else []
        types.record_used_types(np.asarray(percept.our_types).tolist())
        # Half time restores all stamina, and unused types are weaker, so only the last half counts.
        half_cycles, end_time = _compute_match_length(server)
        elapsed, remaining = percept.time - (end_time - half_cycles), end_time - percept.time
        exhausted = []
        if self.settings.substitutes and elapsed > 0 and types.find_available_types():
            stamina = np.asarray(observer.stamina)
            exhausted = find_exhausted_players(stamina, server.stamina_capacity, elapsed, remaining)
            exhausted = [unum for unum in exhausted if unum in unums]
        observer.is_substitution_pending = bool(exhausted) and not observer.can_substitute
        return types.substitute_players(exhausted) if observer.can_substitute else []

    def _compute_advice(self, decays: np.ndarray, server: ServerParams, percept: Percept) -> Any:
        settings, observer, side = self.settings, self._observer, percept.side
        advice: Any = allocate_records(Advice, TEAM_SIZE)
        if percept.time > 0:  # before that, players are still connecting
            unums = _find_active_unums(percept, side)
            advice["absent"] = sum(1 << bit for bit, unum in enumerate(UNUMS) if unum not in unums)
        if settings.learning:
            self.advisor.write_policies(np.asarray(advice))
        if settings.scouting:
            advice["their_types"] = infer_types(np.asarray(observer.decay_fits), decays)
        if observer.play_on_cycles >= MIN_PLAY_ON_CYCLES:
            positions = np.asarray(observer.mean_positions)
            ours, theirs = positions[_get_team_slice(side)], positions[_get_team_slice(-side)]
            outfield_unums = _find_active_unums(percept, -side, includes_goalie=False)
            self.opponent_lines = split_into_lines(theirs, outfield_unums)
            if settings.marking:
                advice["mark"] = assign_marks(ours, theirs, self.opponent_lines[-1], settings.roles)
        _, end_time = _compute_match_length(server)
        if settings.risk and end_time > 0:
            goal_difference = observer.our_goals - observer.their_goals
            advice["risk"] = risk = compute_risk(goal_difference, percept.time / end_time)
            if abs(risk) >= FORMATION_CHANGE_RISK:
                chasing, guarding = settings.chasing_formation, settings.guarding_formation
                advice["formation"] = chasing if risk > 0.0 else guarding
        for field in ("bias", "risk"):  # round as CLang does, so that both transports agree
            advice[field] = np.rint(advice[field] * BIAS_STEPS) / BIAS_STEPS + 0.0  # never -0.0
        return advice

    def _send_advice(self, quota: MessageQuota, advice: Any, time: int) -> list[AdviceMessage]:
        if advice.tobytes() == self._last_advice or not (channel := quota.acquire_channel(time)):
            return []
        self._last_advice, duels = advice.tobytes(), self._observer.duels
        advice["serial"] = len(self.advice_messages) + 1
        # The states do not include a duel that awaits its payoff, so its attacker must replay it.
        advice["issued"] = duels.rounds[0].time - 1 if duels.is_committed else time
        self.advice_messages.append(AdviceMessage(channel, advice))
        return self.advice_messages[-1:]


def make_coach_step(coach: Coach) -> Callable[[Array[Params], Array[Percept]], Commands]:
    """Compile the observer, and return the function that runs one cycle of `coach`."""
    observe_cycle(coach.memory.copy(), allocate_records(Params), allocate_records(Percept))

    def run_cycle(params: Array[Params], percepts: Array[Percept]) -> Commands:
        is_due = observe_cycle(coach.memory, params, percepts)
        return coach.compute_commands(params, percepts) if is_due else []

    return run_cycle


def _get_team_slice(side: int) -> slice:
    return slice(0, TEAM_SIZE) if side == LEFT else slice(TEAM_SIZE, 2 * TEAM_SIZE)


def _find_active_unums(percept: Percept, side: int, includes_goalie: bool = True) -> list[int]:
    players = np.asarray(percept.full.players)[_get_team_slice(side)]
    is_active = players["present"] & (players["card"] != Card.RED)
    return np.compress(is_active & (includes_goalie | ~players["goalie"]), UNUMS).tolist()


def _compute_match_length(server: ServerParams) -> tuple[int, int]:
    """Return the cycles of one half, and of all normal time."""
    half_cycles = server.half_time * MILLISECONDS_PER_SECOND // server.simulator_step
    return half_cycles, half_cycles * server.nr_normal_halfs
