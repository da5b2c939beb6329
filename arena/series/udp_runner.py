"""The UDP match runner: every match between processes starts in `open_udp_match`."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from agents.game.extension_scope import supervise_extensions
from arena.series.processes import Kept
from arena.series.scratch import make_scratch_directory
from arena.series.server import Kind, Options, ServerAddress, ServerProcess, serving
from arena.series.team_specs import TeamSpec, build_start_command

# Lazy, so that a process which only runs start commands does not load numba.
lazy from agents.protocol.link import Address
lazy from agents.protocol.squad import Squad


class ServerConfig(NamedTuple):
    """A server to start. On rcssserver, `seed` fixes only the player types."""

    kind: Kind
    options: Options
    seed: int
    open_network: bool = False


class ForkedTeam(NamedTuple):
    """Agents to fork from this process, which must already have compiled their steps."""

    name: str
    step: Any
    memories: Sequence[Any]  # one for each player, in the order of the unums
    coach_step: Any = None  # from `make_coach_step`


@dataclass
class UdpMatch:
    """A running server that teams join. The first team to connect plays on the left."""

    address: ServerAddress
    server: ServerProcess | None  # None for an external server
    directory: Path
    _stack: contextlib.ExitStack

    def fork_teams(self, teams: Iterable[ForkedTeam]) -> Squad:
        """Connect all agents of `teams`, then fork a process for each."""
        squad, (host, port, _) = self._stack.enter_context(Squad()), self.address
        for team in teams:
            squad.add_players(Address(host, port), team.name, team.step, team.memories)
            if team.coach_step:
                squad.add_coach(Address(host, self.address.coach_port), team.name, team.coach_step)
        squad.start()
        return squad

    def start_team(self, team: TeamSpec, label: str, *arguments: str) -> Kept:
        """Run the start command of `team` with further `arguments`, printing to `label`.txt."""
        values = self.address._asdict() | {"coach_port": self.address.coach_port, "name": team.name}
        command = [*build_start_command(team, values), *arguments]
        return self._stack.enter_context(Kept(command, self.directory / f"{label}.txt"))


@contextlib.contextmanager
def open_udp_match(
    server: ServerConfig | ServerAddress, directory: Path | None = None
) -> Iterator[UdpMatch]:
    """Yield a match on a new server, or on an external one. No process outlives the block.

    Logs and output go to `directory`, by default a temporary one. Raise ExtensionError afterwards
    if an extension raised in a forked player.
    """
    with supervise_extensions(), contextlib.ExitStack() as stack:
        directory = directory or stack.enter_context(make_scratch_directory())
        if isinstance(server, ServerAddress):
            yield UdpMatch(server, None, directory, stack)
            return
        kind, options = server.kind, dict(server.options)
        if kind == Kind.EMBEDDED:
            options["server::random_seed"] = str(server.seed)
        elif options.get("player::random_seed", "-1") == "-1":
            options["player::random_seed"] = str(server.seed)
        process = stack.enter_context(serving(kind, directory, options, server.open_network))
        address = ServerAddress(process.host, process.port, process.trainer_port)
        yield UdpMatch(address, process, directory, stack)
