"""Scripts for a trainer and a few players, which `record.py` plays on the real server.

A script yields the commands of one cycle at a time: "l2 kick 50 0; move (ball) 0 0" has the left
team's number 2 kick, and then the trainer move the ball. It may read the referee's messages.
"""

NOISE_OFF = "player_rand=0 ball_rand=0 kick_rand=0 player::kick_rand_delta_factor=0"
NAMES = {"l": "Ants", "r": "Bees"}
HOME_POSITIONS = {
    "l1": "-50 0",
    "l2": "-20 20",
    "l3": "-20 -20",
    "r1": "50 0",
    "r2": "20 20",
    "r3": "20 -20",
}


def place_objects(ball="0 0", mode="play_on", **poses):
    """Put the players at rest at their `poses`, given as "x y [body]", or at HOME_POSITIONS."""
    moves = [f"change_mode {mode}"] if mode else []
    for player, pose in (HOME_POSITIONS | poses).items():
        x, y, body = [*pose.split(), "0"][:3]
        moves.append(f"move (player {NAMES[player[0]]} {player[1:]}) {x} {y} {body} 0 0")
    return "; ".join([*moves, f"move (ball) {ball}"])


def repeat_command(cycles, command=""):
    return [command] * cycles


def run_scenario(*cycles, rest=3, **placement):
    """A kick-in first resets the referee's state from the previous scenario."""
    yield "change_mode kick_in_l; move (ball) 0 34"
    yield place_objects(**placement)
    yield from cycles
    yield from repeat_command(rest)


def play_lines_and_goals():
    yield from run_scenario("l2 kick 100 0", ball="10 32", l2="10 31.3 90")
    yield from repeat_command(105, "r2 dash 100 100")  # nobody takes the kick-in
    yield from run_scenario("l2 kick 100 0", ball="50 20", l2="49.3 20", r2="45 18")
    yield from [
        "move (player Bees 1) 47.6 9.16 180 0 0",
        "r1 kick 30 0",
        *repeat_command(3, "l2 dash 100"),
    ]
    yield from ["r1 dash 100", "r1 dash 100", "r1 dash 100", "r1 kick 10 0", "r1 dash 100"]
    yield from [
        "move (ball) 43 9; move (player Bees 1) 43.6 9 180 0 0",
        "r1 kick 50 0",
        *repeat_command(36),
    ]
    yield from run_scenario("l3 kick 100 0", ball="-50 -20", l3="-49.3 -20 180", r3="-55 -35")
    yield from run_scenario("r3 kick 100 0", ball="-50 -30", r3="-49.3 -30 180")
    yield from ["move (player Ants 1) -47.6 -9.16 0 0 0", "l1 kick 100 0", *repeat_command(8)]
    yield from run_scenario("l3 kick 100 0", ball="-50 -29", l3="-49.3 -29 180", l2="-54 -36")
    yield from run_scenario(ball="0 33 0 0 2")
    yield from run_scenario("l2 kick 100 0", ball="49 6", l2="48.3 6", rest=10)
    yield from ["l2 move -5 5; r2 move 10 10; l3 kick 100 0", *repeat_command(48)]
    yield from ["move (player Bees 2) 0.6 0 180 0 0", "r2 kick 40 0", *repeat_command(3)]
    yield from run_scenario(ball="50 7 0 2.5 0.04", rest=6)  # against the post
    yield from run_scenario(*repeat_command(6, "l2 dash 100"), ball="0 0", l2="50.5 7.2")
    yield from run_scenario(ball="-40 5", rest=104)  # stuck


def play_offsides():
    line = {"r2": "20 20", "r3": "18 -20", "l2": "9.3 0", "l3": "24.6 0.7 180", "ball": "10 0"}
    yield from run_scenario("l2 kick 100 0", *repeat_command(6), "l3 kick 50 0", **line, rest=36)
    yield from run_scenario("l2 kick 100 0", *repeat_command(5), "l3 kick 50 0", **line, rest=36)
    yield from run_scenario(
        "l2 kick 100 0", *repeat_command(6), "l3 kick 50 0", **line | {"r2": "26 20"}
    )
    yield from run_scenario(
        "l2 kick 100 0", *repeat_command(6), "l3 kick 50 0", **line, mode="kick_in_l"
    )
    yield from run_scenario(
        "l2 kick 100 0", *repeat_command(6), "l3 tackle 0", **line, mode="free_kick_l", rest=36
    )
    mirrored = {
        "l2": "-30 20",
        "l3": "-28 0",
        "r2": "-39.3 0 180",
        "r3": "-44.7 0",
        "ball": "-40 0",
    }
    yield from run_scenario(
        "r2 kick 100 0", **mirrored, rest=40
    )  # the ball hits the offside player


def play_catches():
    shot = {"ball": "-45 0", "r2": "-44.3 0 180", "l1": "-48.3 0.3"}
    yield from run_scenario(
        "r2 kick 100 0", "l1 catch 0", "l1 move -40 10", "l1 move -38 -10", **shot
    )
    yield from ["l1 move -45 0", "l1 turn 40", "l1 kick 100 0", *repeat_command(5)]
    yield from run_scenario("r2 kick 100 0", "l1 catch 0", "l1 move -30 0", **shot, rest=36)
    back = {"ball": "-45 0", "l2": "-44.3 0 180", "l1": "-48.3 0.3", "r2": "-44 3"}
    yield from run_scenario("l2 kick 100 0", "l1 catch 0", **back, rest=34)
    yield from [
        "move (player Bees 2) -46.4 0 180 0 0",
        "r2 kick 100 10",
        *repeat_command(6),
    ]  # no goal
    yield from run_scenario("r1 catch 0", ball="30 0", r1="30.9 0 180", rest=36)
    yield from run_scenario(
        "r1 catch 80", "r1 catch 0", *repeat_command(4), "r1 catch 0", ball="45 0", r1="46 0 180"
    )
    for distance in (1.05, 1.15, 1.2, 1.2, 1.2, 1.22, 1.25):
        yield from run_scenario(
            "", "r1 catch 0", ball=f"{45 - distance} 0 0 1 0", r1="46.94 0 180", rest=5
        )


def play_restarts():
    kick = {"ball": "10 10", "l2": "9.3 10", "r2": "12 12", "mode": "free_kick_l"}
    yield from run_scenario("l2 kick 5 0", "l2 dash 30", "l2 kick 50 0", **kick, rest=36)
    yield from run_scenario("l2 kick 5 0", "l2 kick 50 0", **kick)
    yield from run_scenario("l2 dash 100", "l2 dash 100", "l2 kick 50 0", **kick)
    yield from run_scenario(
        ball="51.5 33", r2="55 36", r3="50 38", r1="56 30", mode="corner_kick_l"
    )
    yield from run_scenario(
        ball="47 2", r1="52.6 0", r2="51 3", r3="45 0", mode="indirect_free_kick_l"
    )
    crowd = {"l2": "-45 5", "l3": "-45 -5", "r3": "-19.3 0 180", "ball": "-20 0"}
    yield from run_scenario("r3 kick 20 0", **crowd, rest=56)
    yield from run_scenario(ball="47 9.16", l2="40 19", l3="52 3", mode="goal_kick_r", rest=103)


def play_tackles():
    duel = {"ball": "0 0", "l2": "-0.75 0", "r2": "-1.5 0.1"}
    for _ in range(8):
        yield from run_scenario("l2 dash 1", "r2 tackle 0 on; l2 dash 1", **duel, rest=0)
        yield from repeat_command(12, "l2 dash 100") + repeat_command(22)
    for _ in range(4):
        in_box = {"ball": "-49 0", "r3": "-48.25 0 180", "l2": "-47.5 0.1 180"}
        yield from run_scenario("r3 dash 1", "l2 tackle 150; r3 dash 1", **in_box, rest=34)
    yield from run_scenario("l2 tackle 0", *repeat_command(11, "l2 turn 10"), ball="-1 0", l2="0 0")
    yield from run_scenario(
        "l2 kick 80 20; r3 kick 60 -30", ball="0 0", l2="-0.7 0", r3="0.7 0 180"
    )


def play_dashes():
    yield from run_scenario(
        *repeat_command(8, "l2 dash 100; r3 dash 100"), l2="-3 5", r3="3 5.1 180", l3="0 5.5"
    )
    yield from run_scenario(
        *repeat_command(5, "l2 dash (l 100 0) (r 20 90); l3 dash 70 -135; r3 dash (l 50 10)")
    )
    yield from repeat_command(
        190, "l2 dash 100 0; l3 dash (l 100 0) (r 90 0)"
    )  # until they are exhausted


def play_rules(messages):
    yield "change_player_type Bees 1 3; start"  # a goalie with a long, unreliable catch area
    for part in (
        play_lines_and_goals,
        play_offsides,
        play_catches,
        play_restarts,
        play_dashes,
        play_tackles,
    ):
        yield from part()


def play_shootout(messages):
    """Two goalless halves, two more, and ten kicks with every outcome."""
    outcomes = ["goal", "goal", "catch", "wide", "idle", "goal", "goal", "goal", "hand", "wide"]
    yield "start"
    while "time_over" not in messages:
        yield ""
        if messages and messages[-1].startswith("penalty_setup"):
            # Each side's number 2 is left for the referee to bring into the centre circle.
            rows = {"l": -3, "r": 3}
            poses = {f"{side}{n}": f"{n - 7} {rows[side]}" for side in rows for n in range(3, 12)}
            yield place_objects(
                "-10 0" if "penalty_onfield_l" in messages else "10 0", None, **poses
            )
            while messages[-1].startswith("penalty_setup"):
                yield ""
        if not messages or not messages[-1].startswith("penalty_ready"):
            continue
        side, turn = (
            messages[-1][-1],
            sum(message.startswith("penalty_ready") for message in messages) - 1,
        )
        other, goal = "lr".replace(side, ""), -1 if "penalty_onfield_l" in messages else 1
        outcome, taker = outcomes[turn % len(outcomes)], 11 - turn // 2
        if outcome == "idle":
            yield from repeat_command(12)
            continue
        facing = 90 - 90 * goal
        yield f"move (player {NAMES[side]} {taker}) {9.3 * goal} 0 {facing} 0 0"
        yield f"{side}{taker} kick 30 0"
        x = 20 if outcome == "hand" else 45
        move_goalie = f"move (player {NAMES[other]} 1) {(x + 1) * goal} 0 {180 - facing} 0 0"
        if outcome in ("catch", "hand"):
            yield from [f"{move_goalie}; move (ball) {x * goal} 0", f"{other}1 catch 0"]
        else:
            yield f"move (ball) {50 * goal} {5 if outcome == 'goal' else 15} 0 {2 * goal} 0"
        yield from repeat_command(4)


NOISE_TRIAL = 12  # cycles, so that the tackle has expired
NOISE_TRIALS = 150


def play_noise_trials(messages):
    """The same run, turn, kick, tackle and catch, over and over."""
    yield "change_mode play_on; change_player_type Bees 1 9"
    for _ in range(NOISE_TRIALS):
        yield (
            "recover; " + place_objects("0 0 0 2 0", None) + "; move (player Ants 3) 0 -20 0 0.4 0"
        )
        yield "l3 turn 90; r3 dash 100"
        yield place_objects("0 0 0 1 0", None, l2="0.3 0.6")
        yield "l2 kick 100 0"
        yield place_objects("0 0", None, r2="-1.7 0.3")
        yield "r2 tackle 0"
        yield place_objects("45 0", None, r1="46.2 0 180")
        yield "r1 catch 0"
        yield from repeat_command(NOISE_TRIAL - 8)


SHORT = "half_time=2 extra_half_time=1 auto_mode=true kick_off_wait=8 pen_setup_wait=5"
# Each with the size of a team and the server's options.
SCRIPTS = {
    "laws": (
        play_rules,
        3,
        f"coach_w_referee=true half_time=-1 illegal_defense_number=3 {NOISE_OFF}",
    ),
    "shoot_out": (play_shootout, 11, f"coach_w_referee=true {SHORT} {NOISE_OFF}"),
    "noise": (play_noise_trials, 3, "coach=true half_time=-1"),
}
