"""One player's world model, updated from percepts that a test builds."""

import cmath
import math

from agents.game.command import Command, ViewWidth
from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import get_player_index
from agents.game.params import Params
from agents.game.percept import Percept, clear_percept
from agents.game.pitch import LEFT
from agents.world.update import update_world
from agents.world.world_model import WorldModel
from learning.records import allocate_record


class WorldScenario:
    """Positions are given in the player's own frame."""

    def __init__(self, number: int = 7, side: int = LEFT) -> None:
        self.world, self.params, self.percept = (
            allocate_record(WorldModel),
            allocate_record(Params),
            allocate_record(Percept),
        )
        self.percept.side, self.percept.number, self.percept.gaussian_see = side, number, True
        self.percept.body.view_width = ViewWidth.NARROW
        self.percept.body.stamina, self.percept.body.effort = 8000.0, 1.0
        self.side, self.unum = side, number

    def step(self, last: Command | None = None) -> WorldModel:
        self.percept.time += 1
        update_world(
            self.world,
            self.params,
            self.percept,
            allocate_record(Command) if last is None else last,
        )
        clear_percept(self.percept)
        return self.world

    def add_referee_message(
        self, mode_or_event: Mode | RefereeEvent, side: int = 0, number: int = 0
    ) -> WorldScenario:
        event, mode = (
            (mode_or_event, 0)
            if isinstance(mode_or_event, RefereeEvent)
            else (RefereeEvent.NEW_MODE, mode_or_event)
        )
        self.percept.calls[self.percept.call_count] = (event, mode, side, number)
        self.percept.call_count += 1
        return self

    def set_positions(
        self, self_pos: complex, ball: complex, teammates=None, opponents=None, vel=0j
    ) -> WorldModel:
        """Start play_on from a `fullstate`, with all facing +x. Opponent 1 is the goalie."""
        full = self.percept.full
        full.fresh, full.ball_pos, full.ball_vel = True, ball * self.side, vel * self.side
        teams = {self.side: {**(teammates or {}), self.unum: self_pos}, -self.side: opponents or {}}
        for side, team in teams.items():
            for number, pos in team.items():
                truth = full.players[get_player_index(side, number)]
                truth.present, truth.pos, truth.goalie = True, pos * self.side, number == 1
                truth.body = 0.0 if self.side == LEFT else 180.0
        return self.add_referee_message(Mode.PLAY_ON).step()

    def add_see(
        self, ball: complex | None = None, opponents=(), ball_speed: float = 0.0
    ) -> WorldScenario:
        """Add a `see` without noise. `opponents` are (unum, position); unum 0 is unknown."""
        see = self.percept.sight
        see.fresh, see.has_ball, see.player_count = True, ball is not None, len(opponents)
        if ball is not None:
            see.ball = (*self._to_polar(ball), ball_speed, 0.0, True)
        for seen, (number, pos) in zip(see.players, opponents, strict=False):
            seen.distance, seen.direction = self._to_polar(pos)
            seen.distance_change = seen.direction_change = 0.0 if number else math.nan
            seen.side, seen.number, seen.in_cone = -self.side, number, True
        return self

    def hear_command(self, speaker: int, command: Command) -> WorldModel:
        self.percept.teammate.number, self.percept.teammate.message = speaker, command.say
        return self.step()

    def _to_polar(self, pos: complex) -> tuple[float, float]:
        player = self.world.me
        distance, angle = cmath.polar(pos - player.pos)
        return distance, round(math.degrees(angle) - player.body - player.neck)
