"""The coach with the real team, in the embedded simulator."""

from collections import Counter

import numpy as np

from agents.game.advice import UNKNOWN_TYPE
from agents.game.pitch import LEFT
from agents.player.memory import MEMORY_DTYPE, make_context
from agents.strategy.action import get_attacker_action
from agents.strategy.planner.search import plan_kick
from arena.bench.coach import NORMAL_TIME_OPTIONS, match_plays, play_self_match
from arena.simulator.game import Game
from arena.simulator.play import lineup
from tests.coach.scenario_builder import DRIBBLE, PASS


def test_the_coach_classifies_plays_and_its_inferred_types_reach_the_players():
    game, coach, intended = play_self_match(0, NORMAL_TIME_OPTIONS | {"server::half_time": "120"})
    is_correct = match_plays(coach, intended)
    assert len(is_correct) > 0.85 * len(intended) > 40
    assert np.mean(is_correct) >= 0.9
    received = game.percepts[10].advice.their_types
    expected = np.array([player.type_id for player in game.match.players[11:]])
    is_known = received != UNKNOWN_TYPE
    assert is_known.sum() >= 9
    assert (received == expected)[is_known].all()


def test_a_bias_changes_a_players_choice():
    game = Game(lineup("formica"), lineup("formica"), seed=0)
    agents = game.memories[LEFT].view(MEMORY_DTYPE)[:, 0]
    minds = agents["mind"]

    def choose_play(index, dribble_bias):
        agent = agents[index : index + 1].copy()[0]
        bias = agent.mind.coaching.advice.bias
        bias[:] = 0.0
        bias[:, [DRIBBLE, PASS]] = dribble_bias, -dribble_bias
        action = plan_kick(make_context(agent, game.params[0].server), agent.mind.decision.planner)
        return get_attacker_action(int(action.aim))

    counts = Counter()
    for _ in range(1500):
        game.run(1)
        has_planned = minds["decision"]["planner"]["cycle"] == minds["world"]["cycle"]
        for index in np.flatnonzero(has_planned & minds["coaching"]["is_pressed"]):
            counts[choose_play(index, -1.0), choose_play(index, 1.0)] += 1
    assert counts[PASS, DRIBBLE] > 0 == counts[DRIBBLE, PASS]
