"""The numbers that a team file sets, each with its default, valid range and description."""

from typing import Self

from learning.records import Record

MIN_DIVISOR = 0.001


class Tactic(float):
    """The default value of a field of `Tactics`, with its inclusive range and its description."""

    minimum: float
    maximum: float
    description: str

    def __new__(cls, default: float, limits: tuple[float, float], description: str) -> Self:
        """Return `default` as a float that also has `limits` and `description`."""
        tactic = super().__new__(cls, default)
        tactic.minimum, tactic.maximum = limits
        tactic.description = description
        return tactic


FRACTION = (0, 1)
GOALS = (0, 1)
FACTOR = (0, 10)
WIDTH_FACTOR = (0, 3)
DISTANCE = (0, 125)  # metres, up to the diagonal of the pitch
POSITIVE_DISTANCE = (MIN_DIVISOR, DISTANCE[1])
X_OFFSET = (-52.5, 52.5)  # metres, up to half the length of the pitch


class Tactics(Record):
    """The defaults are the preset `handset`."""

    # The value of having the ball, and the cost of losing it, in goals.
    learned_worth: float = Tactic(0, FRACTION, "the network's weight in the value of possession")
    learned_cost: float = Tactic(0, FRACTION, "the network's weight in the cost of a lost ball")
    learned_runs: float = Tactic(0, FRACTION, "the network's weight in the value of a run")
    possession_worth: float = Tactic(0.04, GOALS, "goals for possession anywhere")
    ground_worth: float = Tactic(0.24, GOALS, "goals added from our goal line to theirs")
    width_cost: float = Tactic(0.55, FACTOR, "metres of progress that one metre of |y| costs")
    goalmouth_worth: float = Tactic(0.25, GOALS, "goals added at their goal")
    goalmouth_range: float = Tactic(
        9, POSITIVE_DISTANCE, "metres over which goalmouth_worth falls to 37%"
    )
    loss_cost: float = Tactic(0.03, GOALS, "goals that a lost ball costs, more in our half")
    own_goalmouth_cost: float = Tactic(0.35, GOALS, "goals added to that cost at our goal")
    pressure_cost: float = Tactic(
        0.25, FRACTION, "the fraction of value lost with an opponent at the ball"
    )
    haste: float = Tactic(0.004, (0, 0.1), "the fraction of value lost per cycle")
    foresight: float = Tactic(0.6, FRACTION, "the weight of the action after this one")
    resolve: float = Tactic(0.006, GOALS, "goals added to a kick that the last touch prepared")
    coach_weight: float = Tactic(0.04, GOALS, "the most goals by which advice changes a value")

    # On the ball.
    shot_worth: float = Tactic(0.9, FACTOR, "the value of a shot that scores")
    touch_caution: float = Tactic(1, FACTOR, "the factor on the risk of one more touch")
    lunge: float = Tactic(0.4, (0, 5), "metres that a dribbler adds to a defender's reach")
    dribble_caution: float = Tactic(
        0, (-20, 20), "cycles of margin at which a dribble has an even chance"
    )
    dribble_worth: float = Tactic(1, FACTOR, "the factor on the value of a dribble")
    hold_worth: float = Tactic(0.97, FACTOR, "the factor on the value of holding the ball")
    impatience: float = Tactic(
        0.005, FRACTION, "the fraction of dribble and hold value lost per cycle without progress"
    )

    # The shape of the formation.
    attacking_width: float = Tactic(1, WIDTH_FACTOR, "the factor on the y of homes in attack")
    defending_width: float = Tactic(1, WIDTH_FACTOR, "the factor on the y of homes in defence")
    overlap: float = Tactic(0, X_OFFSET, "metres added to the x of full backs in attack")
    attacking_push: float = Tactic(2, X_OFFSET, "metres added to the x of midfielders in attack")
    forwards_push: float = Tactic(2, X_OFFSET, "metres added to the x of forwards in attack")
    defensive_line: float = Tactic(0, X_OFFSET, "metres added to the x of backs, always")
    midfield_line: float = Tactic(0, X_OFFSET, "metres added to the x of midfielders in defence")
    forward_line: float = Tactic(0, X_OFFSET, "metres added to the x of forwards in defence")

    # Off the ball.
    roaming: float = Tactic(7, DISTANCE, "metres that a player may leave its home to get free")
    elbow_room: float = Tactic(9, POSITIVE_DISTANCE, "metres kept between teammates")
    legwork: float = Tactic(
        0.012, FRACTION, "the fraction of a position's score lost per metre to it"
    )
    poaching: float = Tactic(0.3, FACTOR, "the weight of the scoring probability of a position")
    running_behind: float = Tactic(0.7, FACTOR, "the weight of a through ball from a position")
    offside_caution: float = Tactic(0.8, X_OFFSET, "metres kept behind the offside line")
    run_up: float = Tactic(1.2, DISTANCE, "metres from which a forward attacks the offside line")
    decoy: float = Tactic(4, DISTANCE, "metres that a receiver draws a marker away at our restart")
    exchange_gain: float = Tactic(
        30, (0, 1000), "metres of running that two players must save to swap homes"
    )
    marking_zone: float = Tactic(13, DISTANCE, "metres that a player may leave its home to mark")
    vigilance: float = Tactic(
        10, (0, 1000), "further metres that a marker goes per goal that an opponent threatens"
    )
    goal_side: float = Tactic(2, DISTANCE, "metres from a marked opponent toward our goal")
    dribbler_speed: float = Tactic(0.75, (0, 3), "metres per cycle that a blocker assumes")
    pressing_range: float = Tactic(4, DISTANCE, "metres within which a second player presses")
    tackle_odds: float = Tactic(0.85, FRACTION, "the success probability that a tackle requires")
    desperation: float = Tactic(
        1, FACTOR, "the reduction of tackle_odds per goal that the ball threatens"
    )
    goalie_depth: float = Tactic(2.5, (0, 52.5), "metres that the goalie stands off the goal line")
    stamina_reserve: float = Tactic(4000, (0, 8000), "stamina that only urgent runs may use")


TACTICS: dict[str, Tactic] = {name: getattr(Tactics, name) for name in Tactics.__annotations__}
RETIRED_TACTICS = ("credible_odds",)  # which team files and search spaces of format 1 may name
