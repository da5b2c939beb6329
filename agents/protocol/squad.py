"""Agents as forked processes, which share the compiled code that their parent has loaded."""

import asyncio
import contextlib
import dataclasses
import functools
import gc
import logging
import mmap
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, cast

import numpy as np

from agents.game.command import Command
from agents.game.pitch import LEFT
from agents.protocol import socket_loop
from agents.protocol.client import AgentClient
from agents.protocol.ffi import Step, get_step_address
from agents.protocol.inbox import Inbox
from agents.protocol.link import RETRY_SECONDS, Address, InitRefusedError, Link, check_team_name
from agents.protocol.match_reporter import MatchReporter
from agents.protocol.player_client import PlayerClient
from agents.protocol.staff import CoachClient, CoachStep
from learning.errors import InputError
from learning.records import Array, allocate_records
from learning.signal_mask import block_signals, unblock_signals

MAX_RESTARTS = 5  # of each agent
SHUTDOWN_TIMEOUT_SECONDS = 3.0  # for the other agents, after one has received time_over
NO_SOCKET = -1
EXIT_FINISHED, EXIT_DISCONNECTED = 0, 3  # an agent's exit statuses; any other is a crash

ClientFactory = Callable[[Link], AgentClient]
TimeOverCallback = Callable[[Array[np.uint8]], None]

log = logging.getLogger(__name__)


@dataclasses.dataclass
class AgentProcess:
    """One agent: its connection, and its process once started."""

    link: Link
    make_client: ClientFactory
    process: BaseProcess | None = None
    restart_count: int = 0
    on_time_over: TimeOverCallback = lambda memory: None


class Squad:
    """A process group. Add agents of either team, `start` them, then `supervise` or run a trainer.

    No process outlives the `with` block. Call `start` before any event loop or thread exists.
    """

    def __init__(self, reporter: MatchReporter | None = None) -> None:
        """`reporter` logs the match during `supervise`. It needs all agents to be of one team."""
        self.agents: list[AgentProcess] = []
        self._reporter = reporter

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        processes = [agent.process for agent in self.agents if agent.process]
        for process in processes:
            process.kill()
        for agent in self.agents:
            agent.link.close()
        for process in processes:
            process.join()

    def add_players(
        self,
        address: Address,
        team: str,
        step: Step,
        memories: Sequence[Array[np.uint8]],
        *,
        goalie: bool = True,
        gaussian_see: bool = True,
    ) -> None:
        """Connect one player for each of `memories`, in unum order, the goalie first."""
        check_team_name(team)
        precompile_step(step, memories[0])
        make_client = functools.partial(PlayerClient, step=step, gaussian_see=gaussian_see)
        last_unum = 0
        for memory in memories:
            link = self._add_agent(address, team, functools.partial(make_client, memory=memory))
            last_unum = link.join_player(goalie and not last_unum, last_unum + 1).unum

    def add_player(self, address: Address, team: str, factory: ClientFactory, unum: int) -> None:
        """Connect one player, expected to get `unum`, whose teammates are started separately.

        Unums go by order of arrival, so each asks to be the goalie. The server accepts the first.
        """
        link = self._add_agent(address, team, factory)
        try:
            link.join_player(True, unum)
        except InitRefusedError:
            link.join_player(False, unum)

    def add_coach(
        self, address: Address, team: str, step: CoachStep, timeout_seconds: float = 0.0
    ) -> None:
        """Connect a coach, retrying for `timeout_seconds`: it is refused until a player joins."""
        link = self._add_agent(address, team, lambda link: CoachClient(link, step))
        deadline = time.monotonic() + timeout_seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(InitRefusedError):
                link.join_coach()
                return
            time.sleep(RETRY_SECONDS)
        link.join_coach()

    def start(self, on_time_over: TimeOverCallback = AgentProcess.on_time_over) -> None:
        """Fork the agents. `on_time_over` gets each player's memory, in that player's process."""
        gc.freeze()  # otherwise the collector writes to every shared page, which copies it
        for agent in self.agents:
            if not agent.process:
                agent.on_time_over = on_time_over
                self._fork_agent(agent)

    def supervise(self) -> bool:
        """Restart agents that crash, until all have exited. Return whether the match finished."""
        running = {agent.process.sentinel: agent for agent in self.agents if agent.process}
        readers = [self._reporter.reader] if self._reporter else []
        timeout_seconds, is_finished = None, False
        while running and (ready := wait([*running, *readers], timeout_seconds)):
            if self._reporter:
                self._reporter.read_messages()
            for sentinel in [sentinel for sentinel in running if sentinel in ready]:
                agent = running.pop(sentinel)
                assert agent.process
                agent.process.join()
                agent.link.close()
                if (status := agent.process.exitcode) == EXIT_FINISHED:
                    timeout_seconds, is_finished = SHUTDOWN_TIMEOUT_SECONDS, True
                has_crashed = not is_finished and status != EXIT_DISCONNECTED
                if has_crashed and _prepare_restart(agent, status):
                    running[self._fork_agent(agent).sentinel] = agent
        return is_finished

    def _add_agent(self, address: Address, team: str, make_client: ClientFactory) -> Link:
        self.agents.append(AgentProcess(Link(address, team), make_client))
        return self.agents[-1].link

    def _fork_agent(self, agent: AgentProcess) -> BaseProcess:
        context, arguments = multiprocessing.get_context("fork"), (agent, self._reporter)
        with block_signals():
            agent.process = context.Process(target=_run_agent, args=arguments, daemon=True)
            agent.process.start()
        return agent.process


def allocate_shared_copies(memory: Any, count: int) -> Any:
    """Return `count` copies of `memory` that the parent can still read after a fork."""
    rows = np.frombuffer(mmap.mmap(-1, count * len(memory)), np.uint8).reshape(count, -1)
    rows[:] = memory
    return rows


def precompile_step(step: Step, memory: Array[np.uint8]) -> None:
    """Compile or load all code that a cycle runs, which the server would not wait for."""
    inbox, commands = Inbox(""), allocate_records(Command)
    states, percepts = allocate_records(socket_loop.SocketState), inbox.percepts
    arguments = cast(Array[np.uint8], np.array(memory)), inbox.params, percepts, commands
    percepts[0].side, percepts[0].number, states[0].descriptor = LEFT, 1, NO_SOCKET
    inbox.take(b"(think)")
    socket_loop.receive_messages(states, inbox.parsers, percepts)
    if address := get_step_address(step):
        socket_loop.run_synch_loop(states, inbox.parsers, address, *arguments)
    step(*arguments)
    socket_loop.send_command(states, commands, percepts)
    socket_loop.clear_percepts(percepts)


def _prepare_restart(agent: AgentProcess, exit_status: int | None) -> bool:
    """Give `agent` a new link, or return False if it has been restarted MAX_RESTARTS times."""
    name = f"{agent.link.team} {agent.link.unum or 'coach'}"
    if agent.restart_count == MAX_RESTARTS:
        log.warning("%s has died %d times and is not restarted", name, MAX_RESTARTS + 1)
        return False
    log.warning("%s died with status %s; restarting", name, exit_status)
    agent.restart_count += 1
    agent.link = agent.link.copy_unconnected()
    return True


def _run_agent(agent: AgentProcess, reporter: MatchReporter | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    unblock_signals()
    try:
        if agent.restart_count:
            agent.link.reconnect()
    except InputError as error:
        log.warning("%s", error)
        sys.exit(EXIT_DISCONNECTED)
    client = agent.make_client(agent.link)
    if reporter:
        client.subscribe(reporter.forward_message)
    if not asyncio.run(_run_client(client)):
        sys.exit(EXIT_DISCONNECTED)
    if isinstance(client, PlayerClient):
        agent.on_time_over(client.memory)
    sys.exit(EXIT_FINISHED)


async def _run_client(client: AgentClient) -> bool:
    parent = multiprocessing.parent_process()
    assert parent
    asyncio.get_running_loop().add_reader(parent.sentinel, client.stop, False)
    return await client.run()
