"""The cost of evaluating a candidate pass, and the speed of pass collection."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from agents.game.geometry import from_polar
from agents.game.params import Params
from agents.game.pitch import LEFT
from agents.player.cycle import step
from agents.player.memory import MEMORY_DTYPE, AgentMemory
from agents.player.team import load_team
from agents.skills.high.passing import compute_pass_cycles
from agents.skills.intermediate.kick_to_point import TWO_KICK_SPEED
from agents.strategy.models.pass_model import predict_pass
from agents.strategy.planner import pass_generator
from agents.world.intercept_margin import REACTION_CYCLES, BallTrajectory
from arena.bench._measurement import Measurement, measure_cpu_seconds
from arena.pass_training.collection import collect_trials
from arena.pass_training.collection_config import CollectionConfig
from arena.simulator.game import Game, Lineup
from learning.compiled import compiled
from learning.records import Array

TRIAL_COUNT = 5000
SNAPSHOT_COUNT = 200
SNAPSHOT_INTERVAL_CYCLES = 3
REPEAT_COUNT = 10


def measure() -> Iterator[Measurement]:
    """Yield microseconds per candidate pass, and the CPU seconds of a collection."""
    team, targets = load_team(), pass_generator.LEAD_DIRECTION_COUNT
    side, models = Lineup(step=step, memory=team.new_memory()), np.array([team.config.pass_model])
    game = Game(side, side)
    holders = _collect_holders(game)
    for name, uses_view_features, target_count in (
        ("a candidate pass", False, targets),
        (f"a candidate pass with the view features, {targets} to a receiver", True, targets),
        ("a candidate pass with its own view features", True, 1),
    ):
        models["uses_view_features"] = uses_view_features
        generate = partial(_generate_passes, holders, models, game.params, target_count)
        total = measure_cpu_seconds(partial(generate, True), REPEAT_COUNT)
        overhead = measure_cpu_seconds(partial(generate, False), REPEAT_COUNT)
        yield Measurement(name, 1e6 * (total - overhead) / generate(False), "us")
    collect = partial(collect_trials, CollectionConfig(), TRIAL_COUNT, 0, lambda _: None)
    yield Measurement(f"{TRIAL_COUNT} embedded trials", measure_cpu_seconds(collect), "s")


def _collect_holders(game: Game) -> Any:
    """Return copies of the memories of players that have just run the planner."""
    memories, holders = game.memories[LEFT].view(MEMORY_DTYPE)[:, 0], list[np.ndarray]()
    while len(holders) < SNAPSHOT_COUNT and not game.is_over:
        game.run(SNAPSHOT_INTERVAL_CYCLES)
        state = memories["mind"]
        holders += list(memories[state["decision"]["planner"]["cycle"] == state["world"]["cycle"]])
    return np.array(holders, MEMORY_DTYPE)


@compiled
def _generate_passes(
    holders: Array[AgentMemory], models: Any, params: Array[Params], targets: int, predicts: bool
) -> int:
    """Count leading passes in `targets` directions. If `predicts`, also evaluate each."""
    count, server, lead = 0, params[0].server, pass_generator.LEAD_DISTANCES[-1]
    model = models[0]
    for holder in holders:
        world, reach = holder.mind.world, holder.mind.reach_model
        features = holder.mind.decision.planner.pass_features
        start, features.view_cycle = world.ball.pos, -1  # invalidates the cached view features
        for receiver in reach.teammates.motions[: reach.teammates.count]:
            is_in_range = abs(receiver.pos - start) < pass_generator.MAX_PASS_LENGTH
            for index in range(targets if is_in_range else 0):
                target = receiver.pos + from_polar(lead, 360.0 * index / targets)
                cycles = compute_pass_cycles(server, reach, receiver, start, target, TWO_KICK_SPEED)
                if cycles <= pass_generator.MAX_PASS_CYCLES:
                    vel = (target - start) * (1.0 / reach.travel_factors[cycles])
                    path = BallTrajectory(start, vel, cycles, REACTION_CYCLES, 0.0)
                    count += 1
                    if predicts:
                        predict_pass(model, world, reach, reach.opponents, receiver, path, features)
    return count
