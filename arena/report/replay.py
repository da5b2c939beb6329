"""A match as the report shows it: its replay, and maps on which a team attacks toward +x."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from agents.game import flags
from agents.game.geometry import Vec
from agents.game.modes import Mode
from agents.game.numbering import SIDES, UNUMS, get_player_index
from agents.game.pitch import HALF_LENGTH, HALF_WIDTH, LEFT
from arena.analysis.game_log import SIDE_NAMES, GameLog
from arena.analysis.statistics import GameAnalysis
from arena.report.coach_section import CoachSection
from arena.report.encoding import encode_points, encode_track

MAX_REPLAYS = 3  # in one report
ANGLE_STEP = 6.0  # degrees
STAMINA_STEP = 100.0
HEAT_GRID = (21, 14)  # cells of about 5 m
MIN_DENSITY = 0.03  # of a cell that is drawn
MODE_LABELS = {mode: mode.name.lower().replace("_", " ") for mode in Mode}
# Bit n of FLAGS in replay.js is set if the state has any flag of item n.
TACKLING = flags.TACKLE | flags.TACKLE_FAULT
FLAG_MASKS = (flags.STAND, flags.GOALIE, flags.KICK, TACKLING)


class MatchReplay(NamedTuple):
    """One match of a report."""

    analysis: GameAnalysis
    label: str = ""
    our_side: int = LEFT  # drawn in the first colour
    debug_trace: dict[str, Any] | None = None  # from `DebugTrace.encode`
    coach_section: CoachSection | None = None

    def encode(self) -> dict[str, Any]:
        """Return the JSON data that `assets/replay.js` reads."""
        game, passes = self.analysis.game, self.analysis.passes
        frames, players = game.frames, game.frames["players"]
        bits = sum((players["state"] & mask != 0) << bit for bit, mask in enumerate(FLAG_MASKS))
        modes, sides = frames["mode"], frames["side"]
        return {
            "names": [game.names[side] for side in SIDES],
            "modes": [
                (frame, MODE_LABELS[modes[frame]], SIDE_NAMES.get(sides[frame], ""))
                for frame in game.find_mode_changes().tolist()
            ],
            "goals": [goal.frame for goal in self.analysis.goals],
            # The frame that the passer saw, and the passer.
            "passes": [(p.frame - 1, get_player_index(p.side, p.passer)) for p in passes],
            "debug_trace": self.debug_trace,
            "tracks": {
                "time": encode_track(frames["time"]),
                "score": encode_track(np.stack([game.get_goals(side) for side in SIDES], axis=-1)),
                "ball": encode_points(frames["ball_pos"]),
                "players": encode_points(players["pos"]),
                "body": encode_track(players["body"], ANGLE_STEP),
                "neck": encode_track(players["neck"], ANGLE_STEP),
                "view": encode_track(players["view_angle"], ANGLE_STEP),
                "stamina": encode_track(players["stamina"], STAMINA_STEP),
                "flags": encode_track(np.asarray(bits)),
            },
        }


class PassNetwork(NamedTuple):
    """The passes of one team that arrived."""

    positions: dict[int, Vec]  # the mean in play_on, by unum
    player_counts: Counter[int]  # made and received, by unum
    pair_counts: Counter[tuple[int, ...]]  # in either direction, by ascending pair of unums


def compute_pass_network(analysis: GameAnalysis, side: int) -> PassNetwork:
    """Return the pass network of `side`."""
    arrived = [p for p in analysis.passes if p.side == side and p.outcome == "arrived"]
    pair_counts = Counter(tuple(sorted((pass_.passer, pass_.receiver))) for pass_ in arrived)
    player_counts = Counter(unum for pair in pair_counts.elements() for unum in pair)
    positions = {}
    for unum, player in zip(UNUMS, _select_play_on(analysis.game, side).T, strict=True):
        if len(track := player["pos"][player["state"] & flags.STAND != 0]):
            positions[unum] = complex(track.mean()) * side
    return PassNetwork(positions, player_counts, pair_counts)


def compute_heat_map(game: GameLog, side: int) -> list[tuple[Vec, Vec, float]]:
    """Return the corner, size and density (0 to 1) of the cells that outfield players visit."""
    players = _select_play_on(game, side)
    is_outfield = players["state"] & (flags.STAND | flags.GOALIE) == flags.STAND
    positions = players["pos"][is_outfield] * side
    bounds = [(-HALF_LENGTH, HALF_LENGTH), (-HALF_WIDTH, HALF_WIDTH)]
    counts, xs, ys = np.histogram2d(positions.real, positions.imag, HEAT_GRID, bounds)
    density, size = counts / max(counts.max(), 1), complex(xs[1] - xs[0], ys[1] - ys[0])
    cells = np.argwhere(density > MIN_DENSITY)
    return [(complex(xs[x], ys[y]), size, float(density[x, y])) for x, y in cells]


def _select_play_on(game: GameLog, side: int) -> np.ndarray:
    return game.get_players(side)[game.frames["mode"] == Mode.PLAY_ON]
