"""The league's limits on a coach: message quotas and delays, and substitutions."""

import copy
from collections import Counter, deque
from typing import Any, Self

from agents.game.modes import Mode
from agents.game.numbering import get_player_index, get_team_index
from agents.game.params import PLAYER_TYPE_COUNT
from arena.simulator.referee.time_rules import compute_full_time, compute_normal_time
from arena.simulator.state import Match, SimulatedTeam
from arena.simulator.trainer import set_type

FREEFORM = "freeform"
FREEFORM_PERIOD = 600  # cycles of unbroken play_on, after each of which a window opens
FREEFORM_WINDOW = 20  # cycles


class CommandRefusedError(Exception):
    """A client's command was refused. The message is the server's reply."""


class CoachLimits:
    """Executes one coach's commands, or raises CommandRefusedError."""

    def __init__(self, match: Match, side: int) -> None:
        self._match, self._side, self._server = match, side, match.params.server
        self._team = match.teams[get_team_index(side)]
        self._queue: deque[tuple[int, Any]] = deque()  # due time and message
        self._message_counts: Counter[tuple[str, int]] = Counter()  # by channel and window
        self._freeform_count = 0
        self._retired_types: list[int] = []  # of the substituted players

    def copy_state(self) -> Self:
        """Return limits on the same match, with their own queue and counts."""
        clone = copy.copy(self)
        clone._queue, clone._message_counts = self._queue.copy(), self._message_counts.copy()
        clone._retired_types = self._retired_types.copy()
        return clone

    def queue_message(self, channel: str, message: Any) -> None:
        """Queue `message`. `channel` is its CLang type, such as `advice`."""
        match, server = self._match, self._server
        if channel == FREEFORM:
            self._count_freeform_message()
        elif match.mode == Mode.PLAY_ON:
            window = channel, match.time // server.clang_win_size
            if self._message_counts[window] >= getattr(server, f"clang_{channel}_win", 1):
                raise CommandRefusedError(f"(error said_too_many_{channel}_messages)")
            self._message_counts[window] += 1
        self._queue.append((match.time + server.clang_mess_delay, message))
        self._publish_queue_head()

    def take_due_messages(self) -> list[Any]:
        """Remove and return the messages that the players get in the next step."""
        match, messages = self._match, []
        while self._queue and (match.mode != Mode.PLAY_ON or match.time >= self._queue[0][0]):
            messages.append(self._queue.popleft()[1])
            self._publish_queue_head()
        return messages

    def _publish_queue_head(self) -> None:
        self._team.has_queued_message = bool(self._queue)
        if self._queue:
            self._team.message_due_time = self._queue[0][0]

    def _count_freeform_message(self) -> None:
        match, normal_time = self._match, compute_normal_time(self._server)
        cycles = match.time - match.restart.play_on_time
        is_window_open = cycles > FREEFORM_PERIOD and cycles % FREEFORM_PERIOD < FREEFORM_WINDOW
        if match.mode == Mode.PLAY_ON and not is_window_open:
            raise CommandRefusedError("(error cannot_say_freeform_while_playon)")
        quota_count = 1 + (match.time // normal_time if normal_time > 0 else 0)
        if self._freeform_count >= quota_count * self._server.say_coach_cnt_max:
            raise CommandRefusedError(f"(error said_too_many_{FREEFORM}_messages)")
        self._freeform_count += 1

    def change_player_type(self, unum: int, type_id: int) -> None:
        """Change a player's type. After the kick-off it counts as a substitution."""
        match, server, has_started = self._match, self._server, self._match.time > 0
        if match.mode == Mode.PLAY_ON:
            raise CommandRefusedError("(warning cannot_sub_while_playon)")
        if server.half_time >= 0 and match.time >= compute_full_time(server):
            raise CommandRefusedError("(warning cannot_sub_while_penalty_shootouts)")
        if len(self._retired_types) >= server.subs_max:
            raise CommandRefusedError("(warning no_subs_left)")
        check_type_change(self._team, unum, type_id)
        team = match.players[get_player_index(self._side, 1) :][: self._team.player_count]
        used_types = [
            player.type_id
            for player in team
            if has_started or (player.type_change_count and player.unum != unum)
        ]
        is_unlimited = type_id == 0 and match.rules.allow_mult_default_type
        if (used_types + self._retired_types).count(type_id) >= server.pt_max and not is_unlimited:
            cause = "no_left_of_that_type" if has_started else "max_of_that_type_on_field"
            raise CommandRefusedError(f"(warning {cause})")
        if has_started:
            self._retired_types.append(match.players[get_player_index(self._side, unum)].type_id)
        set_type(match, self._side, unum, type_id)


def check_type_change(team: SimulatedTeam, unum: int, type_id: int) -> None:
    """Raise CommandRefusedError unless `type_id` exists and `team` has a player `unum`."""
    if not 0 <= type_id < PLAYER_TYPE_COUNT:
        raise CommandRefusedError("(error out_of_range_player_type)")
    if not 1 <= unum <= team.player_count:
        raise CommandRefusedError("(warning no_such_player)")
