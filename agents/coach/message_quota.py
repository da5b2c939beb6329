"""The server's limits on CLang messages."""

from agents.game.coach_commands import ClangChannel
from agents.game.params import ServerParams

MAX_LATENCY_CYCLES = 5  # of a message on its way to the server


class MessageQuota:
    """Uses no channel twice within `clang_win_size` cycles, wherever the server's windows begin.

    Messages in stoppages count too: they are exempt, but play may resume before they arrive.
    """

    def __init__(self, server: ServerParams) -> None:
        limits = {
            ClangChannel.ADVICE: server.clang_advice_win,
            ClangChannel.INFO: server.clang_info_win,
            ClangChannel.DEFINE: server.clang_define_win,
        }
        self._window_cycles = int(server.clang_win_size) + MAX_LATENCY_CYCLES
        self._next_times = {channel: 0 for channel, limit in limits.items() if limit > 0}

    def acquire_channel(self, time: int) -> ClangChannel | None:
        """Reserve a channel for one message in cycle `time`. Return None if none is free."""
        for channel, next_time in self._next_times.items():
            if time >= next_time:
                self._next_times[channel] = time + self._window_cycles
                return channel
        return None
