"""The server's loop, in real time or in synch mode."""

import functools
import random
import time
from collections.abc import Callable
from contextlib import closing

from arena.simulator.serialization import format_referee_messages
from arena.simulator.settings import SimulatorSettings
from arena.simulator.udp.coach_connections import deliver_clang
from arena.simulator.udp.handshake import admit_coach, admit_player_or_monitor, admit_trainer
from arena.simulator.udp.log_files import open_logs
from arena.simulator.udp.monitor_connection import MonitorConnection
from arena.simulator.udp.player_connection import PlayerConnection
from arena.simulator.udp.session import ServerSession
from arena.simulator.udp.sockets import ServerSockets
from arena.simulator.udp.team_launcher import TeamLauncher
from learning.errors import InputError

STEP_SECONDS = 0.1
THINK = [b"(think)\0"]
# In synch mode:
DONE_TIMEOUT_SECONDS = 1.25
MAX_CONSECUTIVE_TIMEOUTS = 20
PRE_MATCH_STEP_SECONDS = 0.05  # before the first kick-off, so that all have time to connect
MONITOR_STEP_SECONDS = 0.000625  # which a monitor needs to keep up


def run_server(settings: SimulatorSettings, log_progress: Callable[[str], None]) -> None:
    """Serve one match. With `auto_mode` it returns after the match, and otherwise never."""
    options = settings.server_options
    seed = options.random_seed if options.random_seed >= 0 else random.randrange(2**31)
    session = ServerSession(settings, seed, log_progress)
    session.game.deliver_message = functools.partial(deliver_clang, session)
    _precompile_server()  # first, as a client that finds the ports open expects a reply
    launcher = TeamLauncher(session)
    with closing(ServerSockets(session)) as sockets, open_logs(session), closing(launcher):
        log_progress(f"Simulator Random Seed: {seed}")
        log_progress(f"Listening on {options.host}:{options.port}. Hit CTRL-C to exit")
        _ServerLoop(session, sockets).run_match(launcher)


def run_step(session: ServerSession) -> None:
    """Step the game, and send every client its messages."""
    session.game.run(1)
    if messages := list(format_referee_messages(session.snapshots[0])):
        session.send_type_changes()
        for (server_time, _), message in messages:
            for client in session.clients:
                client.send_referee_message(server_time, message)
        for client in session.get_clients(PlayerConnection):
            if not client.player.present:  # after a red card
                client.disconnect()
    for client in session.clients:
        if client.connected:
            client.send_cycle_messages()


class _ServerLoop:
    def __init__(self, session: ServerSession, sockets: ServerSockets) -> None:
        self._session, self._sockets = session, sockets
        self._timeout_count = 0
        self._step_deadline = time.monotonic()

    def run_match(self, launcher: TeamLauncher) -> None:
        session, settings = self._session, self._session.settings
        wait = self._wait_for_done if settings.params.server.synch_mode else self._wait_for_clock
        extra_steps = 0  # since the end of the match
        while extra_steps <= settings.server_options.game_over_wait or not settings.rules.auto_mode:
            self._sockets.close_disconnected()
            run_step(session)
            launcher.start_teams()
            extra_steps = extra_steps + 1 if session.game.is_over else 0
            if extra_steps == 1:
                session.log_progress("Waiting after end of match")
            wait()

    def _poll_until(self, deadline: float) -> None:
        self._sockets.poll(0.0)
        while (timeout := deadline - time.monotonic()) > 0.0:
            self._sockets.poll(timeout)

    def _wait_for_clock(self) -> None:
        # After a stall, continue at the usual rate and do not catch up.
        earliest = time.monotonic() + STEP_SECONDS / 2
        self._step_deadline = max(self._step_deadline + STEP_SECONDS, earliest)
        self._poll_until(self._step_deadline)

    def _wait_for_done(self) -> None:
        session, start = self._session, time.monotonic()
        awaited = [client for client in session.clients if client.gets_think and client.connected]
        awaited.sort(key=lambda client: client.client_index)  # players first
        is_pre_match = session.game_time[0] == 0
        min_seconds = MONITOR_STEP_SECONDS if session.get_clients(MonitorConnection) else 0.0
        if is_pre_match or not awaited:
            min_seconds = PRE_MATCH_STEP_SECONDS
        for client in awaited:
            client.is_awaited = True
            client.send_datagrams(THINK)
        while awaited and (timeout := start + DONE_TIMEOUT_SECONDS - time.monotonic()) > 0.0:
            self._sockets.poll(timeout)
            awaited = [client for client in awaited if client.is_awaited]
        self._poll_until(start + min_seconds)
        self._timeout_count = self._timeout_count + (not is_pre_match) if awaited else 0
        if self._timeout_count > MAX_CONSECUTIVE_TIMEOUTS:
            labels = ", ".join(client.label for client in awaited)
            raise InputError(f"Waiting too long for clients: no (done) from {labels}")


def _precompile_server() -> None:
    """Run the compiled code once in a scratch session, so that none compiles during the match."""
    settings = SimulatorSettings({"server::coach_w_referee": "true"})
    session = ServerSession(settings, 0, lambda _: None)
    discard = len  # takes a datagram, and sends nothing
    player = admit_player_or_monitor(session, discard, b"(init A (version 19))")
    monitor = admit_player_or_monitor(session, discard, b"(dispinit version 5)")
    coach = admit_coach(session, discard, b"(init A (version 19))")
    trainer = admit_trainer(session, discard, b"(init (version 19))")
    session.clients += [player, monitor, coach, trainer]
    for client, commands in (
        (coach, "look, change_player_type 1 1"),
        (trainer, "start, recover, move (ball) 1 1, move (player A 1) 1 1, change_mode play_on"),
        (player, "done, bye"),
    ):
        for command in commands.split(", "):
            client.receive(f"({command})\0".encode())
        run_step(session)
