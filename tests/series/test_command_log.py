import pytest

from arena.series.command_log import CommandLog

TEAM = "A_1"  # looks like a player of team A
FINAL_CYCLE = 200


def build_log(silent=(), referee_messages=(), extra=(), coach_stoppage=3, malformed=()):
    """`silent` holds pairs of an agent and the cycles in which it sends nothing."""
    lines = [f"0,1\tRecv {TEAM}_{n}: (init {TEAM} (version 19))" for n in range(1, 12)]
    agents = list(range(1, 12))
    if coach_stoppage:
        lines += [
            f"0,{coach_stoppage}\tRecv {TEAM}_Coach: {message}"
            for message in ("(init x)", "(eye on)")
        ]
        agents.append("Coach")
    lines += ["0,9\t(referee kick_off_l)", f"{FINAL_CYCLE},0\t(referee time_over)", *extra]
    lines += [f"{cycle},0\t(referee {message})" for cycle, message in referee_messages]
    lines += [
        f"{cycle},0\tRecv {TEAM}_{agent}: (done)"
        for cycle in range(1, FINAL_CYCLE)
        for agent in agents
        if cycle not in dict(silent).get(agent, ())
    ]
    return CommandLog("\n".join(lines), malformed)


def test_goals_are_counted_and_goal_kicks_are_not():
    referee_messages = [(5, "goal_l_1"), (9, "goal_kick_l"), (20, "goal_r_1"), (30, "goal_l_2")]
    assert (
        build_log(referee_messages=referee_messages).count_goals("l"),
        build_log(referee_messages=referee_messages).count_goals("r"),
    ) == (2, 1)


def test_missed_cycles_are_summed_over_the_players():
    log = build_log(silent=[(2, [10, 11]), (9, [11]), ("Coach", [12])])
    assert log.count_missed_cycles(TEAM, "l") == 3
    assert log.find_absence(TEAM, "l", is_synch=True, needs_coach=True) is None


def test_a_red_card_is_no_absence():
    log = build_log(silent=[(4, range(50, FINAL_CYCLE))], referee_messages=[(50, "red_card_l_4")])
    assert log.count_missed_cycles(TEAM, "l") == 0
    assert log.find_absence(TEAM, "l", is_synch=True, needs_coach=True) is None


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"silent": [(4, range(50, FINAL_CYCLE))]}, "player 4 of A_1 sent nothing after cycle 49"),
        ({"silent": [("Coach", range(50, FINAL_CYCLE))]}, "the coach of A_1 sent nothing"),
        ({"extra": [f"70,0\tRecv {TEAM}_4: (reconnect {TEAM} 4)"]}, "join again in cycle 70"),
        ({"coach_stoppage": 10}, "joined after kick-off"),
        ({"coach_stoppage": None}, "the coach of A_1 never joined"),
    ],
)
def test_an_absent_agent_is_reported(arguments, expected):
    assert expected in build_log(**arguments).find_absence(
        TEAM, "l", is_synch=True, needs_coach=True
    )


def test_a_coach_is_optional_for_a_start_command():
    assert (
        build_log(coach_stoppage=None).find_absence(TEAM, "l", is_synch=True, needs_coach=False)
        is None
    )


def test_in_real_time_a_short_silence_is_no_absence():
    log = build_log(
        silent=[(4, range(FINAL_CYCLE - 20, FINAL_CYCLE)), ("Coach", range(FINAL_CYCLE))]
    )
    assert log.find_absence(TEAM, "l", is_synch=False, needs_coach=True) is None


def test_malformed_messages_are_counted_for_their_sender():
    log = build_log(extra=[f"7,0\tRecv {TEAM}_4: (dash nan)"], malformed={"(dash nan)"})
    assert (log.error_replies[TEAM], log.error_replies["B"]) == (1, 0)
