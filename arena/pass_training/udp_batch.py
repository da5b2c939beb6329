"""Runs a batch of trials over UDP, with a process for each player and one for the trainer."""

import asyncio
import functools
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from agents.coach.coach import Coach, make_coach_step
from agents.game.extension_scope import ExtensionError, current_scope
from agents.game.modes import Mode
from agents.game.numbering import UNUMS, get_player_index
from agents.game.params import Params
from agents.game.percept import Percept
from agents.game.pitch import LEFT, RIGHT
from agents.protocol.link import Address, Link
from agents.protocol.squad import EXIT_FINISHED, Squad, allocate_shared_copies, precompile_step
from agents.protocol.staff import TrainerClient
from agents.trainer.scenario import Placement, ScenarioType
from agents.trainer.trainer import PLACEMENT_MESSAGE, Trainer, TrialCallback
from agents.trainer.trial_monitor import monitor_trials
from arena.pass_training.collection_config import CollectionConfig
from arena.pass_training.handshake import connect_trainer, wait_for_team
from arena.pass_training.spool import stream_trials
from arena.series.server import find_rcssserver
from arena.series.team_specs import check_unchanged
from arena.series.udp_runner import ForkedTeam, ServerConfig, open_udp_match
from learning.errors import InputError
from learning.records import allocate_records

TEAM_NAMES = {LEFT: "Formica", RIGHT: "Sparring"}


def run_trials(config: CollectionConfig, count: int, seed: int, on_trial: TrialCallback) -> None:
    """Pass `count` trials to `on_trial`, or fewer if a match ends first."""
    if not config.external_server:
        find_rcssserver()
    is_private = not (config.open_network or config.external_server)
    stream_trials(functools.partial(_play_trials, config, count, seed), on_trial, is_private)


def _play_trials(config: CollectionConfig, count: int, seed: int, on_trial: TrialCallback) -> None:
    external, sizes = config.external_server, config.scenario.team_sizes
    server = ServerConfig(config.server, config.read_server_options(), seed, config.open_network)
    with ExitStack() as stack:
        # Before any compilation, so that an unsuitable server is reported at once.
        link = external and stack.enter_context(connect_trainer(external, config.scenario.type))
        trainer, teams = _prepare_agents(config, count, seed)
        match = stack.enter_context(open_udp_match(external or server))
        link = link or Link(Address(match.address.host, match.address.trainer_port)).join_trainer()
        squad, started = match.fork_teams(teams), {}
        if opponent := config.opponent:
            check_unchanged(opponent)
            started[RIGHT] = match.start_team(replace(opponent, name=TEAM_NAMES[RIGHT]), "right")
        names = {side: wait_for_team(link, side, sizes[side], started.get(side)) for side in sizes}

        def write_trial(trial: np.ndarray) -> None:
            _check_agents(squad)
            on_trial(trial)

        def on_cycle(client: TrainerClient) -> None:
            if monitor_trials(trainer.memory, client.params, client.percepts):
                if placement := trainer.process_cycle(write_trial):
                    _send_placement(client, placement, sizes, names)
                if trainer.is_done:
                    client.stop()

        if not asyncio.run(TrainerClient(link, on_cycle).run()):
            raise InputError(f"the server at {link.address} stopped answering")


def _prepare_agents(
    config: CollectionConfig, count: int, seed: int
) -> tuple[Trainer, list[ForkedTeam]]:
    """Create the agents and compile their code, since the server would not wait for that."""
    step, memory, trainer = config.create_agents(count, seed)
    sides, sizes = [LEFT] if config.opponent else [LEFT, RIGHT], config.scenario.team_sizes
    memories = {side: allocate_shared_copies(memory, sizes[side]) for side in sides}
    trainer.attach_sample_buffers(memories)
    precompile_step(step, memories[LEFT][0])
    monitor_trials(trainer.memory, allocate_records(Params), allocate_records(Percept))
    trainer.draw_placement()
    teams = [ForkedTeam(TEAM_NAMES[side], step, memories[side]) for side in sides]
    settings = config.load_team().coach
    if config.scenario.type == ScenarioType.MATCH and settings is not None:
        settings = settings | {"save": None}  # a collection writes only its table
        teams = [team._replace(coach_step=make_coach_step(Coach(settings))) for team in teams]
    return trainer, teams


def _check_agents(squad: Squad) -> None:
    """Raise an error if an extension has raised or an agent has exited."""
    if (scope := current_scope.get()) and (message := scope.get_error()):
        raise ExtensionError(message)
    for agent in squad.agents:
        if agent.process and (status := agent.process.exitcode) not in (None, EXIT_FINISHED):
            name = f"{agent.link.team} {agent.link.unum or 'coach'}"
            raise InputError(f"{name} exited with status {status} during the collection")


def _send_placement(
    client: TrainerClient, placement: Placement, sizes: dict[int, int], names: dict[int, str]
) -> None:
    ball, positions, bodies = placement
    client.change_mode(Mode.PLAY_ON)
    for side, size in sizes.items():
        for unum in UNUMS[:size]:
            index = get_player_index(side, unum)
            client.move_player(names[side], unum, positions[index], bodies[index])
    client.move_ball(ball)
    client.recover()
    client.say(PLACEMENT_MESSAGE)
