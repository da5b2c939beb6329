"""The coach against teams that follow a hidden automaton, and `formica reproduce coach`."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from agents.game.numbering import UNUMS
from agents.game.pitch import LEFT, RIGHT
from agents.player.team import load_team
from agents.trainer.automaton_opponent import AUTOMATON_OPPONENT_DTYPE
from arena.coach_experiments import ablation
from arena.coach_experiments.opponents import AUTOMATA, compute_agreement, play_match
from arena.series.processes import FORMICA_COMMAND
from arena.training_matches import FULL_MATCH_OPTIONS, get_our_side

LEFT_SIDE_SEEDS = range(2, 12, 2)


def measure_agreement(team, name, seed):
    """Return the learned model's agreement, and the fraction of states that both sides share."""
    game, hidden = play_match(team, name, seed, FULL_MATCH_OPTIONS), AUTOMATA[name]
    advisor = game.lineups[LEFT].coach.advisor
    plays = [[play for play, _ in advisor.get_rounds(unum)] for unum in UNUMS]
    states = game.memories[RIGHT].view(AUTOMATON_OPPONENT_DTYPE)["states"][5, 0, :11]
    is_same_state = states == [hidden.compute_states(row)[-1] for row in plays]
    return compute_agreement(advisor, hidden), is_same_state.mean()


@pytest.mark.parametrize("name", ["daunted", "provoked", "grim"])
def test_one_match_identifies_an_automaton_of_up_to_three_states(name):
    """It takes the mean of five matches, as 3 in 10 single matches against `daunted` fail."""
    results = [measure_agreement(load_team(), name, seed) for seed in LEFT_SIDE_SEEDS]
    assert (np.mean(results, axis=0) > 0.8).all()


def test_saved_knowledge_identifies_the_five_state_automaton(tmp_path):
    path, results = tmp_path / "knowledge.yaml", []
    for seed in LEFT_SIDE_SEEDS:
        team = load_team().with_coach({"knowledge": path if results else None, "save": path})
        results.append(measure_agreement(team, "grudging", seed))
    agreements, same_state_fractions = np.transpose(results)
    assert agreements[-2:].min() > 0.8
    assert same_state_fractions.mean() > 0.8


def run_reproduce(options):
    command = [*FORMICA_COMMAND, "reproduce", "coach", "--json", *options.split()]
    return json.loads(subprocess.check_output(command))


def test_reproduce_compares_the_arms_on_the_same_seeds():
    results = run_reproduce("-n 1 --opponent block --arm no-advice --arm no-coach")
    first, second = results["opponents"]["block"].values()
    margins = [ours - theirs for ours, theirs in (first["score"], second["score"])]
    assert second["gain"] == margins[0] - margins[1]


@pytest.mark.skipif(not shutil.which("rcssserver"), reason="rcssserver is not on PATH")
def test_reproduce_on_rcssserver_delivers_the_advice_to_every_player():
    (result,) = run_reproduce("--server rcssserver --opponent grim")["recoveries"]
    assert (result["refused"], result["intact"]) == (0, 11)
    assert result["briefings"] > 0 and sum(result["rounds"]) > 50


def test_a_tour_starts_without_knowledge_and_passes_it_on(monkeypatch):
    coaches, initial_counts = [], []

    def play_short_match(team, opponent, seed, options):
        initial_counts.append(len(team.knowledge.document["history"]) if team.knowledge else 0)
        game = play_match(team, opponent, seed, options | {"server::half_time": "20"})
        coaches.append(game.lineups[get_our_side(seed)].coach)
        return game

    monkeypatch.setattr(ablation, "play_match", play_short_match)
    goals = ablation.play_tour(ablation.Tour("formica", 1, "learning", "press", seeds=(1, 2)))
    assert initial_counts[0] == 0 < initial_counts[1] == len(coaches[0].knowledge.history)
    assert ([coach.settings.learning for coach in coaches], len(goals)) == ([False, True], 1)
