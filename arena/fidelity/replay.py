"""Executing rcssserver's logged commands on the simulator, one step from each logged state."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from agents.game import flags
from agents.game.percept import MAX_REFEREE_MESSAGES
from agents.protocol.control_message_parser import parse_parameters
from arena.fidelity.log_reader import RecordedMatch, ShowFrame, TimeKey
from arena.simulator.logs import is_break
from arena.simulator.rng import seed_rng
from arena.simulator.serialization import format_referee_messages
from arena.simulator.settings import SimulatorSettings
from arena.simulator.udp.handshake import admit_coach, admit_player_or_monitor, admit_trainer
from arena.simulator.udp.session import ClientConnection, ServerSession
from learning.errors import InputError

MAX_DRAWS = 2000  # for a step with the logged outcomes
MAX_FITTING_DRAWS = 60  # of such steps, for one within TOLERANCES
FAULT_FLAGS = flags.KICK_FAULT | flags.CATCH_FAULT | flags.TACKLE_FAULT
OUTCOME_FLAGS = flags.KICK | flags.CATCH | flags.TACKLE | FAULT_FLAGS
LOG_ROUNDING_ERROR = 5e-5

# The log rounds positions and velocities to 0.0001, angles to 0.001 and the rest to six digits.
# A step has that error at both ends, and a turn or a kick magnifies it.
TOLERANCES = {"pos": 5e-4, "vel": 5e-4, "body": 0.1, "neck": 0.002, "stamina": 0.02}


class ReplayedStep(NamedTuple):
    """The results of one step on the simulator and in the log."""

    game_time: TimeKey
    simulated: ShowFrame
    logged: ShowFrame
    referee_messages: list[str]
    # The simulator's own draws differ as much. Objects at one position are separated at random,
    # even with noise off, and a collision of several players magnifies the log's rounding.
    is_indeterminate: bool = False

    def compute_errors(self) -> dict[str, float]:
        """Return the maximum error for each key of TOLERANCES, over the ball and the players."""
        ours, theirs = self.simulated, self.logged
        is_present = theirs.state & flags.STAND != 0
        errors = {
            "pos": [ours.ball_pos - theirs.ball_pos, *(ours.pos - theirs.pos)[is_present]],
            "vel": [ours.ball_vel - theirs.ball_vel, *(ours.vel - theirs.vel)[is_present]],
            "body": ((ours.body - theirs.body + 180.0) % 360.0 - 180.0)[is_present],
            "neck": (ours.neck - theirs.neck)[is_present],
            "stamina": (ours.stamina - theirs.stamina)[is_present, :-1],
        }
        return {name: float(np.abs(error).max(initial=0.0)) for name, error in errors.items()}

    def is_within_tolerance(self) -> bool:
        """Return whether every error is within TOLERANCES."""
        return all(error <= TOLERANCES[name] for name, error in self.compute_errors().items())


class LogReplay:
    """With `as_logged`, a step is redrawn until its outcomes and referee messages are the log's.

    That covers the order in which the server read the commands, and the digits that the log drops.
    If no draw gives the logged messages at the logged time, `iterate_steps` raises InputError.
    """

    def __init__(self, recording: RecordedMatch, as_logged: bool = True) -> None:
        self._recording, self._as_logged = recording, as_logged
        self._session = ServerSession(SimulatorSettings(recording.options), 0, lambda _: None)
        self._session.game.deliver_message = lambda side, message: None  # there are no receivers
        self._record = np.asarray(self._session.game.matches)
        self._players = self._record["players"][0]
        for type_id, message in enumerate(recording.types):
            parse_parameters(message, self._record["params"]["types"][:, type_id])
        self._clients: dict[str, ClientConnection] = {}
        self._message_count = 0  # of the referee's logged messages that have been reproduced
        self._rng = np.random.default_rng(0)

    def iterate_steps(self) -> Iterator[ReplayedStep]:
        """Yield the steps for which the log has the states before and after."""
        self._session.match.referee_message_count = 0  # the first precedes the opening of the log
        has_start_state = False
        for frame in self._recording.iterate_frames():
            step = self._replay_step(frame, has_start_state)
            while is_break(self._session.snapshots[0]):
                if self._message_count == len(self._recording.referee_messages):
                    raise InputError("the text log ends in a break, but the game log goes on")
                has_start_state = False
                step = self._replay_step(frame, has_start_state)
            self._load_frame(frame)
            if has_start_state:
                yield step
            has_start_state = True

    def _execute_commands(self) -> None:
        for sender, command in self._recording.commands.pop(self._session.game_time, []):
            if command.startswith((b"(init", b"(reconnect")):
                admit = admit_trainer if sender == "Coach" else admit_coach
                admit = admit if sender.endswith("Coach") else admit_player_or_monitor
                self._clients[sender] = admit(self._session, len, command)
            else:
                self._clients[sender].execute(command)

    def _replay_step(self, frame: ShowFrame, has_start_state: bool) -> ReplayedStep:
        self._execute_commands()
        positions, must_fit = [], self._as_logged and has_start_state
        for step in itertools.islice(self._draw_steps(frame), MAX_FITTING_DRAWS):
            positions.append(step.simulated.pos)
            if not must_fit or is_break(self._session.snapshots[0]) or step.is_within_tolerance():
                break
        else:
            spread = np.abs(np.array(positions) - positions[0]).max()
            error = step.compute_errors()["pos"]
            step = step._replace(is_indeterminate=TOLERANCES["pos"] < error <= 2 * spread)
        self._message_count += len(step.referee_messages)
        return step

    def _draw_steps(self, frame: ShowFrame) -> Iterator[ReplayedStep]:
        """Repeat the next step from perturbed states, and yield each result that is as logged."""
        session, players, memory = self._session, self._players, self._record.view(np.uint8)
        start_state, start_time = memory.copy(), session.game_time
        logged = self._recording.referee_messages[self._message_count :][: MAX_REFEREE_MESSAGES + 1]
        failure_count = 0
        while failure_count < MAX_DRAWS:
            session.game.run(1)
            messages = list(format_referee_messages(session.snapshots[0]))
            # A logged message with the new time may still come from the next commands.
            is_missing = any(time <= start_time for time, _ in logged[len(messages) :][:1])
            has_same_messages = messages == logged[: len(messages)] and not is_missing
            differences = (players["state_flags"] ^ frame.state)[players["present"]] & OUTCOME_FLAGS
            has_same_outcomes = is_break(session.snapshots[0]) or not differences.any()
            if not self._as_logged or (has_same_messages and has_same_outcomes):
                failure_count, texts = 0, [text for _, text in messages]
                yield ReplayedStep(session.game_time, self._capture_frame(), frame, texts)
            failure_count += 1
            memory[:] = start_state
            self._perturb_state()
        cause = f"the referee's messages are {messages}, and the log has {logged[:3]}"
        raise InputError(f"at {start_time}, {'an outcome differs' if has_same_messages else cause}")

    def _perturb_state(self) -> None:
        """Reseed the match, and draw another of the states that the log rounds to this one."""
        seed_rng(self._session.match.rng, np.random.SeedSequence(self._rng.integers(2**63)))
        for values in (self._players["pos"], self._players["vel"], self._record["ball"]["pos"]):
            x, y = self._rng.uniform(-LOG_ROUNDING_ERROR, LOG_ROUNDING_ERROR, (2, len(values)))
            values += x + 1j * y

    def _capture_frame(self) -> ShowFrame:
        ball, players = self._session.match.ball, self._players.copy()
        poses = (players[name] for name in ("state_flags", "pos", "vel", "body", "neck"))
        stamina = structured_to_unstructured(players["stamina"])
        return ShowFrame._make((ball.pos, ball.vel, *poses, stamina))

    def _load_frame(self, frame: ShowFrame) -> None:
        match, players = self._session.match, self._players
        match.ball.pos = match.last_touch.previous_ball_pos = frame.ball_pos
        match.ball.vel = frame.ball_vel
        players["pos"], players["vel"] = frame.pos, frame.vel
        players["body"] = players["next_body"] = frame.body
        players["neck"] = players["next_neck"] = frame.neck
        for name, column in zip(players["stamina"].dtype.names, frame.stamina.T, strict=True):
            players["stamina"][name] = column
