"""The launcher's log of a match: the side, the kick-off, each goal and the final score."""

import contextlib
import logging
import multiprocessing
import os
import re

from agents.game.modes import Mode, RefereeEvent
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.protocol.control_message_parser import SIDES_BY_LETTER, parse_referee_message

MAX_FORWARDED_LENGTH = 256  # below PIPE_BUF, so that each write to the pipe is atomic
MAX_NAME_LENGTH = 32
_SIDE = re.compile(r"\((?:init|reconnect) ([lr]) .*")
_REFEREE_MESSAGE = re.compile(r"\(hear (?:referee )?(\d+) (?:referee )?(\w+)\)", re.ASCII)
_SCORE = re.compile(r"\(score \d+ (\d+) (\d+)\)")
_TEAM_NAMES = re.compile(r"\(ok team_names \(team l (.+)\) \(team r (.+)\)\)", re.DOTALL)
_PATTERNS = (_SIDE, _REFEREE_MESSAGE, _SCORE, _TEAM_NAMES)

log = logging.getLogger(__name__)


class MatchReporter:
    """Logs each event once. Agents call `forward_message`, and their parent `read_messages`.

    All agents forward what they receive, so a lost datagram or a restarted agent loses no goal.
    """

    def __init__(self, team_name: str) -> None:
        self.reader, self._writer = multiprocessing.Pipe(duplex=False)
        os.set_blocking(self._writer.fileno(), False)  # an agent must never wait for its parent
        self._team_name, self._opponent_name = team_name, "opponent"
        self._side = self._shootout_winner = NEITHER
        self._goals = {LEFT: 0, RIGHT: 0}
        self._has_started = self._has_ended = False

    def forward_message(self, text: str) -> None:
        """Send the server's message `text` to the parent process, if it is relevant."""
        if len(text) <= MAX_FORWARDED_LENGTH and any(regex.fullmatch(text) for regex in _PATTERNS):
            with contextlib.suppress(OSError):
                self._writer.send_bytes(text.encode())

    def read_messages(self) -> None:
        """Log the events in all pending messages, without blocking."""
        while self.reader.poll():
            self._handle_message(self.reader.recv_bytes().decode())

    def _handle_message(self, text: str) -> None:
        if self._side == NEITHER:
            if match := _SIDE.fullmatch(text):
                self._side = SIDES_BY_LETTER[match[1]]
                side_name = "left" if self._side == LEFT else "right"
                log.info("%s plays on the %s", self._team_name, side_name)
        elif match := _REFEREE_MESSAGE.fullmatch(text):
            self._handle_referee_message(int(match[1]), match[2])
        elif match := _SCORE.fullmatch(text):  # includes the goals from before the launch
            for side, goal_count in zip((self._side, -self._side), match.groups(), strict=True):
                self._goals[side] = max(self._goals[side], int(goal_count))
        elif match := _TEAM_NAMES.fullmatch(text):
            name = match[2 if self._side == LEFT else 1]
            self._opponent_name = name[:MAX_NAME_LENGTH].encode("unicode_escape").decode()

    def _handle_referee_message(self, cycle: int, token: str) -> None:
        event, mode, side, goal_count = parse_referee_message(token)
        if event == RefereeEvent.PENALTY_WINNER:
            self._shootout_winner = side
        elif mode == Mode.KICK_OFF and not self._has_started:
            self._has_started = True
            log.info("cycle %d: kick-off for %s", cycle, self._get_name(side))
        elif mode == Mode.GOAL and goal_count > self._goals[side]:
            self._goals[side] = goal_count
            log.info("cycle %d: goal for %s: %s", cycle, self._get_name(side), self._format_score())
        elif mode == Mode.TIME_OVER and not self._has_ended:
            self._has_ended = True
            winner = self._shootout_winner
            suffix = "" if winner == NEITHER else f"; {self._get_name(winner)} won the shoot-out"
            log.info("final score: %s%s", self._format_score(), suffix)

    def _get_name(self, side: int) -> str:
        return self._team_name if side == self._side else self._opponent_name

    def _format_score(self) -> str:
        our_goals, their_goals = self._goals[self._side], self._goals[-self._side]
        return f"{self._team_name} {our_goals}:{their_goals} {self._opponent_name}"
