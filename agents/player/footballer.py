"""A player as an extension sees it: its beliefs, and the moves that it can be asked for.

Points are complex numbers in metres, and the team always attacks toward +x.
"""

import cmath
from typing import Any, NamedTuple

from agents.game.geometry import Vec
from agents.game.numbering import UNUMS
from agents.game.pitch import THEIR_GOAL
from agents.player.memory import AgentState
from agents.strategy.action import Action, ActionType
from agents.world.world_model import BallObject, PlayerObject, SelfObject, WorldModel


class Move(NamedTuple):
    """What a method of `Footballer` gives, and an extension's decision returns."""

    aim: ActionType
    target: Vec = 0j
    urgency: float = 1.0
    receiver: int = 0


class Footballer:
    """A live, read-only view of one player. `notes` is the extension's, and lasts for the match."""

    def __init__(self, mind: AgentState) -> None:
        self.world: WorldModel = mind.world
        self.me: SelfObject = mind.world.me
        self.ball: BallObject = mind.world.ball
        self.intention: Action = mind.decision.action  # the built-in decision
        self.notes: dict[Any, Any] = {}
        self._formation = mind.formation

    @property
    def teammates(self) -> list[PlayerObject]:
        """The located teammates, without this player."""
        located = (teammate for teammate in self.world.teammates if teammate.is_known)
        return [teammate for teammate in located if teammate.number != self.me.number]

    @property
    def opponents(self) -> list[PlayerObject]:
        """The located opponents."""
        return [opponent for opponent in self.world.opponents if opponent.is_known]

    @property
    def home(self) -> Vec:
        """The present position of this player in the formation."""
        return self._formation.own_home

    @property
    def has_ball(self) -> bool:
        """Whether this player can kick the ball."""
        return self.me.reach == 0

    def go_to(self, point: Vec, urgency: float = 1.0) -> Move:
        """Run to `point`. `urgency` is from 0 to 1, which spends all spare stamina."""
        if not 0.0 <= urgency <= 1.0:
            raise ValueError(f"urgency must be from 0 to 1, not {urgency}")
        return Move(ActionType.POSITION, _check_point(point), urgency)

    def intercept(self) -> Move:
        """Run to meet the ball."""
        return Move(ActionType.INTERCEPT)

    def tackle(self, toward: Vec = THEIR_GOAL) -> Move:
        """Tackle the ball in the direction of the point `toward`."""
        return Move(ActionType.TACKLE, _check_point(toward))

    def catch(self) -> Move:
        """Catch the ball, as the goalie."""
        if not self.me.goalie:
            raise ValueError("only the goalie may catch")
        return Move(ActionType.CATCH)

    def hold(self) -> Move:
        """Shield the ball."""
        return self._require_ball(Move(ActionType.HOLD, self.ball.pos))

    def dribble(self, toward: Vec) -> Move:
        """Run with the ball in the direction of the point `toward`."""
        return self._require_ball(Move(ActionType.DRIBBLE, _check_point(toward)))

    def pass_to(self, mate: PlayerObject, target: Vec | None = None) -> Move:
        """Pass to the position of `mate`, or to `target`, timed to meet its run."""
        if mate.number not in UNUMS:
            raise ValueError("the receiver must be one of `teammates`")
        point = _check_point(mate.pos if target is None else target)
        return self._require_ball(Move(ActionType.PASS, point, receiver=mate.number))

    def shoot(self, target: Vec = THEIR_GOAL) -> Move:
        """Kick the ball at `target` as fast as possible."""
        return self._require_ball(Move(ActionType.SHOOT, _check_point(target)))

    def clear(self) -> Move:
        """Kick the ball at full power in the safest direction."""
        return self._require_ball(Move(ActionType.CLEAR))

    def _require_ball(self, move: Move) -> Move:
        if not self.has_ball:
            raise ValueError(f"the player cannot {move.aim.name.lower()} without the ball")
        return move


def _check_point(point: Vec) -> Vec:
    if not cmath.isfinite(point):
        raise ValueError(f"expected a finite point, not {point}")
    return complex(point)
