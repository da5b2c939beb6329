"""Reads a text log (.rcl) for each team's goals, silent agents and malformed commands."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from arena.analysis.rcl import parse_commands, parse_referee_calls

TEAM_SIZE = 11  # as in agents.game.pitch, which would load numba
COACH = "Coach"  # in place of a unum
# An agent counts as dead if it is silent for more cycles than this at the end. In synch mode each
# must answer every cycle; in real time a live one may have nothing to send.
MAX_SILENT_CYCLES_SYNCH = 5
MAX_SILENT_CYCLES_REAL_TIME = 100


class CommandLog:
    """A parsed text log. A `team` is a name, a `side` is `l` or `r`, a time (cycle, stoppage)."""

    def __init__(self, text: str, malformed_messages: Collection[str] = ()) -> None:
        self._referee_times: dict[str, tuple[int, int]] = {}  # of each message's first occurrence
        for time, message in parse_referee_calls(text):
            self._referee_times.setdefault(message, time)
        # None if the match did not reach its end.
        self.final_cycle = self._referee_times.get("time_over", [None])[0]
        self.error_replies: Counter[str] = Counter()
        self._join_times: dict[tuple[str, str], tuple[int, int]] = {}  # by team and agent
        self._rejoin_cycles: dict[tuple[str, str], int] = {}
        self._active_cycles: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._is_eye_on: dict[str, bool] = {}
        for (cycle, stoppage), sender, message in parse_commands(text):
            team, _, agent = sender.rpartition("_")  # the trainer has no team
            if team and not stoppage:
                self._active_cycles[team, agent].add(cycle)
            if message.startswith(("(init ", "(reconnect ")):
                if (team, agent) in self._join_times and cycle > 0:
                    self._rejoin_cycles[team, agent] = cycle
                self._join_times.setdefault((team, agent), (cycle, stoppage))
            elif agent == COACH and message.startswith("(eye "):
                self._is_eye_on[team] = "on" in message
            if message in malformed_messages:
                self.error_replies[team] += 1

    def count_goals(self, side: str) -> int:
        """Return the score of `side`, without a shoot-out."""
        return sum(bool(re.fullmatch(rf"goal_{side}_\d+", text)) for text in self._referee_times)

    def count_missed_cycles(self, team: str, side: str) -> int:
        """Return the cycles of running clock in which a player sent nothing, over all players."""
        played_cycles = set().union(*self._active_cycles.values())
        return sum(
            0 < cycle < end_cycle
            for agent, end_cycle in self._get_end_cycles(side).items()
            for cycle in played_cycles - self._active_cycles[team, agent]
        )

    def has_coach(self, team: str) -> bool:
        """Return whether a coach of `team` ever connected."""
        return (team, COACH) in self._join_times

    def find_absence(self, team: str, side: str, is_synch: bool, needs_coach: bool) -> str | None:
        """Describe an agent that was not connected from kick-off to the end, if there is one."""
        end_cycles = self._get_end_cycles(side)
        for agent in [*end_cycles, *([COACH] if needs_coach or self.has_coach(team) else [])]:
            name = _format_agent(team, agent)
            if (team, agent) not in self._join_times:
                return f"{name} never joined"
            if cycle := self._rejoin_cycles.get((team, agent)):
                return f"{name} had to join again in cycle {cycle}"
            if self._join_times[team, agent] >= self._referee_times.get("kick_off_l", (0, 0)):
                return f"{name} joined after kick-off: raise server::kick_off_wait"
        if is_synch and self._is_eye_on.get(team):
            end_cycles[COACH] = self.final_cycle or 0
        max_silence = MAX_SILENT_CYCLES_SYNCH if is_synch else MAX_SILENT_CYCLES_REAL_TIME
        for agent, end_cycle in end_cycles.items():
            last_cycle = max(self._active_cycles[team, agent], default=0)
            if last_cycle < end_cycle - max_silence:
                return f"{_format_agent(team, agent)} sent nothing after cycle {last_cycle}"
        return None

    def _get_end_cycles(self, side: str) -> dict[str, int]:
        """Return, by unum, the cycle of the player's red card, or else the final cycle."""
        end_time, unums = (self.final_cycle or 0, 0), map(str, range(1, TEAM_SIZE + 1))
        return {n: self._referee_times.get(f"red_card_{side}_{n}", end_time)[0] for n in unums}


def _format_agent(team: str, agent: str) -> str:
    return f"the coach of {team}" if agent == COACH else f"player {agent} of {team}"
