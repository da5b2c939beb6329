"""Whole matches against the pool, in one process. FORMICA_MATCHES=500 makes it a soak."""

import gc
import os

import psutil

from agents.game.modes import Mode
from arena.simulator.game import Game
from arena.simulator.play import lineup
from arena.training_matches import (
    DEFAULT_OPPONENTS,
    FULL_MATCH_OPTIONS,
    load_cached_team,
    order_by_side,
)
from tests.player.play_mode_observer import PlayModeObserver

MATCH_COUNT = int(os.environ.get("FORMICA_MATCHES", "2"))
MAX_GROWTH_MEGABYTES = 30


def collect_match_modes(seed):
    names = "formica", DEFAULT_OPPONENTS[seed % len(DEFAULT_OPPONENTS)]
    lineups = [lineup(load_cached_team(name)) for name in names]
    game = Game(*order_by_side(*lineups, seed), seed, FULL_MATCH_OPTIONS)
    game.followers.append(observer := PlayModeObserver())
    game.run()
    assert game.is_over
    return observer.modes


def test_no_restart_stalls_and_memory_stays_flat():
    stalled_seeds, megabytes = [], []
    for seed in range(MATCH_COUNT):
        if Mode.DROP_BALL in collect_match_modes(seed):
            stalled_seeds.append(seed)
        gc.collect()
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
        print(
            f"{seed + 1} matches, {megabytes[-1]:.0f} MB, dropped balls in {stalled_seeds}",
            flush=True,
        )
    assert not stalled_seeds
    assert max(megabytes) - megabytes[0] < MAX_GROWTH_MEGABYTES
