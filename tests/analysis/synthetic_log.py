"""Writes small game logs that hold only the events that a test specifies."""

from pathlib import Path

from agents.game import flags
from arena.analysis.rcg import read_game
from arena.analysis.statistics import GameAnalysis, analyse

SPEED = 2.0  # metres a cycle, of a kicked ball
TACKLE_CYCLES = 10


class SyntheticLog:
    """Players are named like `l7`. Those without a position stand in a corner."""

    def __init__(
        self, names: tuple[str, str] = ("Left_1", "Right_2"), **positions: complex
    ) -> None:
        self.names = names
        self.positions = {
            f"{letter}{unum}": complex(sign * 50, 22 + unum)
            for letter, sign in (("l", -1), ("r", 1))
            for unum in range(1, 12)
        } | positions
        self.ball, self.velocity, self.time = next(iter(positions.values()), 0j), 0j, 0
        self.goals = {"l": 0, "r": 0}
        self.tackles = dict.fromkeys(self.positions, 0)
        self.tackle_states: dict[str, tuple[int, int]] = {}
        self.lines = ["ULG6", self._format_teams(), "(playmode 0 play_on)"]
        self.step()

    def step(self, **states: int) -> SyntheticLog:
        self.time += 1
        self.ball += self.velocity
        ball, vel = self.ball, self.velocity * 0.94
        players = " ".join(
            self._format_player(player, states.get(player, 0)) for player in self.positions
        )
        motion = f"{ball.real:g} {ball.imag:g} {vel.real:g} {vel.imag:g}"
        self.lines.append(f"(show {self.time} ((b) {motion}) {players})")
        return self

    def kick(self, player: str, target: complex | str, state: int = flags.KICK) -> SyntheticLog:
        """Roll the ball to `target`, a position or a player, and stop it there."""
        displacement = (self.positions[target] if isinstance(target, str) else target) - self.ball
        steps = max(1, round(abs(displacement) / SPEED))
        self.velocity = displacement / steps
        self.step(**{player: state})
        for _ in range(steps - 1):
            self.step()
        self.velocity = 0j
        return self

    def trap(self, player: str) -> SyntheticLog:
        return self.move(player, self.ball).kick(player, self.ball)

    def move(self, player: str, pos: complex) -> SyntheticLog:
        self.positions[player] = pos
        return self

    def tackle(self, player: str, target: complex | None) -> SyntheticLog:
        """Tackle the ball to `target`. With None the tackle fails."""
        self.tackles[player] += 1
        state = flags.TACKLE_FAULT if target is None else flags.TACKLE
        self.tackle_states[player] = (self.time + TACKLE_CYCLES, state)
        return self.step() if target is None else self.kick(player, target, state)

    def set_mode(self, mode: str) -> SyntheticLog:
        """Set the mode of the next frame."""
        self.lines.append(f"(playmode {self.time + 1} {mode})")
        return self

    def score(self, side: str, mode: str = "") -> SyntheticLog:
        self.goals[side] += 1
        self.lines.append(self._format_teams())
        return self.set_mode(mode or f"goal_{side}").step()

    def to_text(self) -> str:
        return "\n".join([*self.lines, ""])

    def save(self, path: Path) -> Path:
        path.write_text(self.to_text(), encoding="utf-8")
        return path

    def analyse(self, directory: Path) -> GameAnalysis:
        return analyse(read_game(self.save(directory / "synthetic.rcg")))

    def _format_teams(self) -> str:
        return f"(team {self.time} {' '.join(self.names)} {self.goals['l']} {self.goals['r']})"

    def _format_player(self, player: str, state: int) -> str:
        until, tackle_state = self.tackle_states.get(player, (0, 0))
        state |= flags.STAND | (tackle_state if self.time <= until else 0)
        state |= flags.GOALIE if player[1:] == "1" else 0
        pos = self.positions[player]
        return (
            f"(({player[0]} {player[1:]}) 0 {state:#x} {pos.real:g} {pos.imag:g} 0 0 0 0 (v h 120)"
            f" (fp 0 0) (s 5000 1 1 130600) (c 0 0 0 0 0 0 0 0 {self.tackles[player]} 0 0 0))"
        )


def make_two_goal_log(names: tuple[str, str] = ("Left_1", "Right_2")) -> SyntheticLog:
    """Return a finished game of 1:1, with a long wait before each goal."""
    game = SyntheticLog(names, l7=20j, l9=40 + 0j, r9=-40 + 0j)
    for _ in range(60):
        game.step()
    game.kick("l7", "l9").kick("l9", 53 + 0j).score("l")
    game.ball = 0j
    game.set_mode("kick_off_r")
    for _ in range(60):
        game.step()
    game.set_mode("play_on").trap("r10").kick("r10", "r9").kick("r9", -53 + 0j).score("r")
    return game.set_mode("time_over").step()
