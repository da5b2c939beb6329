"""Scripted percepts for a coach: the test sets the positions of the ball and the players."""

import functools
import itertools

import numpy as np

from agents.coach.coach import Coach, make_coach_step
from agents.coach.duel_detection import DefenderAction
from agents.game.advice import Advice, AttackerAction
from agents.game.coach_commands import TypeChange
from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import UNUMS, get_player_index, get_unum_index
from agents.game.percept import Percept
from agents.game.pitch import LEFT, NEITHER, TEAM_SIZE
from agents.protocol.inbox import Inbox
from learning.records import allocate_records
from tests.traffic import load_traffic

_, OUTPLAY, PASS, SHOOT, DRIBBLE = AttackerAction
INTERCEPT, TACKLE, BLOCK, RETREAT = DefenderAction
KICK_VELOCITIES = {DRIBBLE: 0.7, OUTPLAY: 1.1, PASS: 2j, SHOOT: 2.8}
DEFENDER_SPEEDS = {INTERCEPT: -0.8, TACKLE: 0.0, BLOCK: 0.0, RETREAT: 0.8}  # away from the ball
RANDOM_PLAYS = [PASS, DRIBBLE]
ADVICE_WAIT_CYCLES = 310  # longer than the default `interval` and the server's quota window


@functools.cache
def _load_recorded_params():
    inbox = Inbox("Ants")
    for datagram in load_traffic("coach")[0].received:
        inbox.take(datagram)
    return inbox.params


class CoachScenario:
    """A coach with a real server's player types. Positions and sides are in its team's frame.

    A `player` argument is a teammate's unum, or an opponent's unum negated.
    """

    def __init__(self, side=LEFT, **settings):
        self.coach, self.side = Coach(settings), side
        self.params, self.percepts = _load_recorded_params().copy(), allocate_records(Percept)
        self.full = self.percepts["full"]
        self.players = self.full["players"][0]
        self.percepts["side"], self.full["fresh"], self.players["present"] = side, True, True
        for unum in UNUMS:
            self.set_position(unum, complex(-50, 20 + unum))
            self.set_position(-unum, complex(-50, -20 - unum))
        self._run_coach, self._commands = make_coach_step(self.coach), []

    def get_index(self, player):
        return get_player_index(self.side if player > 0 else -self.side, abs(player))

    def set_position(self, player, pos):
        self.players["pos"][self.get_index(player)] = pos * self.side

    def set_mode(self, mode, side=NEITHER, goals=0, event=RefereeEvent.NEW_MODE):
        self.percepts["calls"][0, 0] = (event, mode, side * self.side, goals)
        self.percepts["call_count"] = 1
        return self.step()

    def kick_off(self):
        return self.step(time_step=0).set_mode(Mode.PLAY_ON)

    def step(self, cycles=1, time_step=1):
        for _ in range(cycles):
            self.percepts["time"] += time_step
            self.full["ball_pos"] += self.full["ball_vel"]
            self.full["ball_vel"] *= 0.94
            for command in self._run_coach(self.params, self.percepts):
                self._commands.append((int(self.percepts["time"][0]), command))
                if isinstance(command, TypeChange):
                    self.percepts["our_types"][0, get_unum_index(command.unum)] = command.type_id
            self.percepts["call_count"] = 0
            self.players["kicked"] = self.players["tackling"] = False
        return self

    def kick(self, player, velocity):
        self.players["kicked"][self.get_index(player)] = True
        self.full["ball_vel"] = velocity * self.side
        return self.step()

    def play_duel(self, attacker, play, reply, is_kept=True, pos=30 + 0j):
        """Play one duel. Unless `is_kept` is None, end it with a touch far from other players."""
        side = 1 if attacker > 0 else -1
        receiver, defender = side, -2 * side
        initial_positions = self.players["pos"].copy()
        self.full["ball_pos"], self.full["ball_vel"] = pos * side * self.side, 0j
        for player, offset in ((attacker, -0.5), (defender, 3.5), (receiver, 12j)):
            self.set_position(player, (pos + offset) * side)
        self.step()
        self.set_position(defender, (pos + 3.5 + DEFENDER_SPEEDS[reply]) * side)
        self.players["tackling"][self.get_index(defender)] = reply == TACKLE
        self.kick(attacker, KICK_VELOCITIES[play] * side).step(3)
        self.players["pos"], self.full["ball_vel"] = initial_positions, 0j
        if is_kept is not None:
            toucher = attacker if is_kept else defender
            self.players["pos"][self.get_index(toucher)] = self.full["ball_pos"][0]
            self.step().kick(toucher, 0j)
            self.players["pos"] = initial_positions
        return self

    def play_random_duels(self, count, get_reply, get_keep_probability, unums=(7, 9, 11), seed=0):
        """Play RANDOM_PLAYS against `get_reply(the attacker's plays)`. Return the plays by unum."""
        rng, plays = np.random.default_rng(seed), {unum: [] for unum in unums}
        for unum in itertools.islice(itertools.cycle(unums), count):
            play, reply = RANDOM_PLAYS[rng.integers(2)], get_reply(plays[unum])
            self.play_duel(unum, play, reply, rng.random() < get_keep_probability(play, reply), 0j)
            plays[unum].append(play)
        return plays

    def collect_duels(self):
        self.coach.compute_commands(self.params, self.percepts)
        return np.concatenate(self.coach.duel_batches)

    def get_commands(self, command_type):
        """Return the (time, command) pairs of `command_type` so far."""
        return [pair for pair in self._commands if isinstance(pair[1], command_type)]

    def wait_for_advice(self):
        """Run until any pending advice has been sent, and return the eleven current records."""
        messages = self.step(ADVICE_WAIT_CYCLES).coach.advice_messages
        return messages[-1].advice if messages else allocate_records(Advice, TEAM_SIZE)


def press_after_dribble(plays):
    """Return the reply of a two-state opponent."""
    return INTERCEPT if plays[-1:] == [DRIBBLE] else RETREAT


def reward_pass_against_press(play, reply):
    """Return a keep probability that favours PASS against INTERCEPT, and otherwise DRIBBLE."""
    return 0.95 if (play == PASS) == (reply == INTERCEPT) else 0.1
