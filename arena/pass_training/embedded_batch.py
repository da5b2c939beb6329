"""Runs a batch of trials in this process, with the trainer as the left side's coach."""

from typing import Any

import numpy as np

from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.trainer.trainer import PLACEMENT_MESSAGE, Trainer, TrialCallback
from agents.trainer.trial_monitor import monitor_trials
from arena.pass_training.collection_config import CollectionConfig
from arena.simulator.game import Lineup
from arena.simulator.play import open_game
from arena.simulator.roster import refresh_all
from arena.simulator.state import Match
from arena.simulator.trainer import move_ball, move_player, set_mode
from learning.compiled import compiled
from learning.records import Array

POLL_CYCLES = 500  # between checks of `Trainer.is_done`
_MESSAGE = np.frombuffer(PLACEMENT_MESSAGE.encode(), np.uint8)


class _TrainerAdapter:
    """Gives `Trainer` the interface of a coach."""

    matches: Array[Match]

    def __init__(self, trainer: Trainer, on_trial: TrialCallback) -> None:
        self._trainer, self._on_trial, self.memory = trainer, on_trial, trainer.memory

    def compute_commands(self, params: object, percepts: object) -> list[Any]:
        if placement := self._trainer.process_cycle(self._on_trial):
            _apply_placement(self.matches, *placement)
        return []


def run_trials(config: CollectionConfig, count: int, seed: int, on_trial: TrialCallback) -> None:
    """Pass `count` trials to `on_trial`, or fewer if a match ends first."""
    step, memory, trainer = config.create_agents(count, seed)
    adapter, sizes = _TrainerAdapter(trainer, on_trial), config.scenario.team_sizes
    left = Lineup(sizes[LEFT], step, memory.tobytes(), coach=adapter, watch=monitor_trials)
    right = Lineup(sizes[RIGHT], step, memory.tobytes())
    options = {"server::auto_mode": "false"} | config.read_server_options()
    with open_game((left, right), seed, options) as game:
        adapter.matches = game.matches
        trainer.attach_sample_buffers(game.memories)
        while not (trainer.is_done or game.is_over):
            game.run(POLL_CYCLES)


@compiled
def _apply_placement(
    matches: Array[Match], ball: Vec, positions: np.ndarray, bodies: np.ndarray
) -> None:
    match = matches[0]
    set_mode(match, Mode.PLAY_ON, NEITHER)
    for index, player in enumerate(match.players):
        if player.present:
            move_player(match, player.side, player.unum, positions[index], bodies[index], 0j)
    move_ball(match, ball, 0j)
    refresh_all(match)
    match.trainer_message.length = len(_MESSAGE)
    for index, character in enumerate(_MESSAGE):
        match.trainer_message.text[index] = character
