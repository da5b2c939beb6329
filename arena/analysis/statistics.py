"""The events and the metrics of one game."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from agents.game import flags
from agents.game.modes import Mode
from agents.game.numbering import SIDES
from arena.analysis import possessions, tables, touches
from arena.analysis.game_log import SIDE_NAMES, GameLog
from arena.analysis.passes import OUTCOME_NAMES, PASS_DIRECTIONS, PASS_KINDS, PassEvent, detect_pass
from arena.analysis.possessions import GoalEvent, LossEvent
from arena.analysis.shots import SHOT_OUTCOMES, ShotEvent, detect_shot
from arena.analysis.touches import Stoppage, Touch, find_tackle_attempts, has_succeeded

FOULS = (Mode.FOUL_CHARGE, Mode.FOUL_PUSH, Mode.FOUL_MULTIPLE_ATTACK, Mode.FOUL_BALLOUT)


@dataclass(frozen=True, repr=False)
class GameAnalysis:
    """The events of `game`. Each list is in order of time."""

    game: GameLog
    stoppages: list[Stoppage]
    touches: list[Touch]
    passes: list[PassEvent]
    shots: list[ShotEvent]
    losses: list[LossEvent]
    goals: list[GoalEvent]

    def __repr__(self) -> str:
        counts = (f"{len(getattr(self, table))} {table}" for table in tables.EVENT_TYPES)
        return f"<GameAnalysis of {self.game!r}: {', '.join(counts)}>"

    def make_rows(self, table: str) -> list[tables.Row]:
        """Return the rows of `table`: teams, passes, shots, losses or goals."""
        if table == "teams":
            return tables.make_team_rows(summarise_game(self))
        if table not in tables.EVENT_TYPES:
            raise ValueError(f"table is {table!r}, not one of {', '.join(tables.TABLE_NAMES)}")
        return [
            {"log": self.game.source, "team": self.game.names[event.side]} | tables.make_row(event)
            for event in getattr(self, table)
        ]

    def to_pandas(self, table: str = "teams") -> pd.DataFrame:
        """Return teams, passes, shots, losses or goals, with the columns of `analyze --tables`."""
        rows = self.make_rows(table)
        return pd.DataFrame(rows, columns=tables.get_columns(table, rows))


def analyse(game: GameLog) -> GameAnalysis:
    """Find the touches, passes, shots, losses and goals of `game`."""
    stoppages = touches.find_stoppages(game)
    all_touches = touches.find_touches(game, stoppages)
    shots, passes = {}, {}  # by frame
    for touch in all_touches:
        if shot := detect_shot(touch, game.ball_decay):
            shots[touch.frame] = shot
        elif pass_ := detect_pass(touch, game):
            passes[touch.frame] = pass_
    losses, lead_ups = [], dict[Stoppage | None, possessions.Possession]()
    for possession in possessions.group_possessions(all_touches):
        last, shot = possession[-1], shots.get(possession[-1].frame)
        if loss := possessions.detect_loss(last, passes.get(last.frame), shot):
            losses.append(loss)
        # A deflected goal belongs to the shooter's possession, not to the defender's after it.
        ending = last.next_touch if shot and shot.outcome == "goal" and last.next_touch else last
        lead_ups.setdefault(ending.stoppage, possession)
    times = game.frames["time"]
    goals = [
        possessions.trace_goal(call, int(times[call.frame]), lead_ups.get(call), passes)
        for call in stoppages
        if call.mode == Mode.GOAL
    ]
    pass_list, shot_list = list(passes.values()), list(shots.values())
    return GameAnalysis(game, stoppages, all_touches, pass_list, shot_list, losses, goals)


def summarise_game(analysis: GameAnalysis) -> dict[str, Any]:
    """Return the game's entry in `analyze --json`."""
    return {
        "log": analysis.game.source,
        "cycles": int(analysis.game.frames["time"][-1]),
        "finished": analysis.game.finished,
        "has_events": True,
        **{SIDE_NAMES[side]: compute_team_metrics(analysis, side) for side in SIDES},
        "goals": [tables.make_row(goal) for goal in analysis.goals],
    }


def compute_team_metrics(analysis: GameAnalysis, side: int) -> dict[str, Any]:
    """Return the `name` and the numeric metrics of `side`. Every game gives the same keys."""
    game = analysis.game
    shots = [shot for shot in analysis.shots if shot.side == side]
    losses = [loss for loss in analysis.losses if loss.side == side]
    calls = Counter(call.mode for call in analysis.stoppages if call.side == side)
    return {
        "name": game.names[side],
        "goals": int(game.get_goals(side)[-1]),
        "penalties": game.penalties[side] if game.penalties else 0,
        **_measure_possession(analysis, side),
        **_count_passes([pass_ for pass_ in analysis.passes if pass_.side == side]),
        "shots": len(shots),
        "shots_on_target": sum(shot.on_target for shot in shots),
        **_count_labels("shots", (shot.outcome for shot in shots), SHOT_OUTCOMES),
        **_measure_players(game.get_players(side)),
        "fouls": sum(calls[foul] for foul in FOULS),
        "offsides": calls[Mode.OFFSIDE],
        "corners": calls[Mode.CORNER_KICK],
        "losses": len(losses),
        **_count_labels("losses", (loss.cause for loss in losses), possessions.LOSS_CAUSES),
        **_count_labels("losses_in", (loss.third for loss in losses), possessions.THIRDS),
    }


def _count_labels(prefix: str, labels: Iterable[str], categories: Iterable[str]) -> dict[str, int]:
    counts = Counter(labels)
    return {f"{prefix}_{category}": counts[category] for category in categories}


def _count_passes(passes: list[PassEvent]) -> dict[str, int]:
    counts = {"passes": len(passes)}
    counts |= _count_labels("passes", (pass_.outcome for pass_ in passes), OUTCOME_NAMES.values())
    for category in (*PASS_DIRECTIONS, *PASS_KINDS):
        outcomes = [pass_.outcome for pass_ in passes if category in (pass_.direction, pass_.kind)]
        counts[f"{category}_passes"] = len(outcomes)
        counts[f"{category}_passes_arrived"] = outcomes.count("arrived")
    return counts


def _measure_possession(analysis: GameAnalysis, side: int) -> dict[str, float]:
    """Return the fractions of play_on with the last touch by `side`, and in the other half."""
    frames = analysis.game.frames
    in_play = np.flatnonzero(frames["mode"] == Mode.PLAY_ON)
    touch_counts = np.searchsorted([touch.frame for touch in analysis.touches], in_play, "right")
    owners = np.array([0, *(touch.side for touch in analysis.touches)])[touch_counts]
    halves = np.sign(frames["ball_pos"].real[in_play])
    return {
        key: round(int(np.sum(sides == side)) / max(int(np.count_nonzero(sides)), 1), 4)
        for key, sides in (("possession", owners), ("territory", halves))
    }


def _measure_players(players: np.ndarray) -> dict[str, float]:
    state = np.ascontiguousarray(players["state"])
    tackles = state[find_tackle_attempts(players)]
    seen_bits = np.bitwise_or.reduce(state, axis=0)
    # A player may have left before the end, so its last frame on the pitch counts.
    last_frames = len(state) - 1 - np.argmax(state[::-1] & flags.STAND, axis=0)
    has_played = seen_bits & flags.STAND != 0
    stamina = players["stamina"][last_frames, np.arange(len(has_played))][has_played]
    return {
        "tackles": len(tackles),
        "tackles_won": int(has_succeeded(tackles, flags.TACKLE, flags.TACKLE_FAULT).sum()),
        "yellow_cards": int(np.count_nonzero(seen_bits & flags.YELLOW_CARD)),
        "red_cards": int(np.count_nonzero(seen_bits & flags.RED_CARD)),
        "final_stamina": round(float(stamina.mean())) if len(stamina) else 0,
        "lowest_final_stamina": round(float(stamina.min())) if len(stamina) else 0,
    }
