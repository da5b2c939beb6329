"""The team with missing players, without vision, or with changed server parameters."""

import cmath

import numpy as np
import pytest

from agents.game.command import BodyCommandType
from agents.game.modes import SHOOTOUT_MODES, SIDED_MODES, Mode
from agents.game.numbering import get_player_index
from agents.game.pitch import LEFT, NEITHER, RIGHT
from agents.player.cycle import step
from agents.player.memory import MEMORY_DTYPE
from agents.player.team import load_team
from agents.protocol.inbox import Inbox
from arena.simulator.game import Game, Lineup
from arena.simulator.play import lineup
from arena.simulator.referee.fouls import show_card
from arena.simulator.roster import remove_player
from arena.simulator.trainer import set_mode
from tests.player.scenario_builder import PlayerScenario
from tests.protocol.mock_server import get_recorded_message

QUICK_START = {"server::kick_off_wait": "5"}
ADVICE_DELAY_CYCLES = 260  # the coach's interval if its quota is spent, and the server's delay
CHANGED_PARAMETERS = {
    "server::ball_decay": "0.9",
    "server::ball_speed_max": "2.2",
    "server::stamina_capacity": "-1",
    "server::use_offside": "false",
    "server::say_msg_size": "4",
    "server::tackle_cycles": "3",
    "server::drop_ball_time": "40",
}
STOPPAGE_MODES = [mode for mode in Mode if mode in SIDED_MODES and mode not in SHOOTOUT_MODES]


def get_slots(game):
    """Return a live view of the formation slots, indexed [believing player, teammate]."""
    return game.memories[LEFT].view(MEMORY_DTYPE)["mind"]["formation"]["slots"][:, 0]


def is_valid(command):
    numbers = command.direction, command.power, command.left.power, command.neck, command.spot
    return command.action != BodyCommandType.NONE and all(map(cmath.isfinite, numbers))


@pytest.mark.parametrize("is_sent_off", [True, False], ids=["sent off", "disconnected"])
def test_the_holder_drops_back_for_a_missing_centre_back(is_sent_off):
    team = load_team()
    game = Game(lineup(team), lineup(team), 3, QUICK_START)
    game.run(200)
    back = game.match.players[get_player_index(LEFT, 2)]
    show_card(game.match, back, True) if is_sent_off else remove_player(game.match, back)
    slots = get_slots(game)
    game.run(ADVICE_DELAY_CYCLES)
    is_covering = []
    for _ in range(40):
        game.run(10)
        is_covering.append(slots[5, 5] == 1)
    assert all(is_covering)


def test_the_holder_goes_back_up_when_the_centre_back_returns():
    team = load_team()
    game = Game(lineup(team), lineup(team), 3, QUICK_START)
    slots = get_slots(game)
    back = game.match.players[get_player_index(LEFT, 2)]
    game.run(400)
    remove_player(game.match, back)
    game.run(ADVICE_DELAY_CYCLES)
    assert slots[5, 5] == 1
    back.present = True
    game.run(ADVICE_DELAY_CYCLES)
    assert (slots.diagonal() == np.arange(11)).all()


def test_a_whole_team_keeps_its_slots():
    team = load_team()
    game = Game(lineup(team), lineup(team), 3, QUICK_START)
    slots, moved_count = get_slots(game), 0
    for _ in range(200):
        game.run(10)
        moved_count += np.count_nonzero(slots.diagonal() != np.arange(11))
    assert moved_count == 0


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_exhausted", [False, True], ids=["fresh", "exhausted"])
def test_a_free_kick_is_taken_wherever_the_referee_puts_the_ball(is_exhausted, seed):
    team, rng = load_team(), np.random.default_rng(seed)
    game = Game(lineup(team), lineup(team), seed, QUICK_START)
    game.run(100)
    for player in game.match.players if is_exhausted else []:
        player.stamina.level = player.stamina.capacity = 0.0
    game.match.ball.pos, game.match.ball.vel = complex(*rng.uniform(-20, 20, 2)), 0j
    set_mode(game.match, Mode.FREE_KICK, LEFT)
    while game.match.mode == Mode.FREE_KICK:
        game.run(1)
    assert abs(game.match.ball.vel) > 0.3


@pytest.mark.parametrize("unum", [1, 2, 11])
def test_every_mode_is_played_with_empty_see_messages(unum):
    scenario = PlayerScenario(unum)
    for mode in Mode:
        for side in (1, -1):
            scenario.set_mode(mode, side)
            for _ in range(20):
                scenario.percept.sight.fresh = True
                step(scenario.memory, scenario.params, scenario.percepts, scenario.commands)
                scenario.percept.call_count = 0
                assert is_valid(scenario.command)


@pytest.mark.parametrize(
    ("opponents", "options"), [(0, {}), (11, CHANGED_PARAMETERS)], ids=["alone", "changed"]
)
def test_every_mode_ends_in_open_play(opponents, options):
    team = load_team()
    game = Game(lineup(team), lineup(team) if opponents else Lineup(0), 1, QUICK_START | options)
    game.run(5)
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    for mode in STOPPAGE_MODES:
        for side in (LEFT, RIGHT):
            set_mode(game.match, mode, side)
            for _ in range(20):
                game.run(5)
                assert all(map(is_valid, game.commands[:11]))
    set_mode(game.match, Mode.PLAY_ON, NEITHER)
    kick_count = game.match.players["counts"]["kick"][:11].sum()
    game.run(400)
    assert game.match.players["counts"]["kick"][:11].sum() > kick_count


def parse_percept(*messages):
    inbox = Inbox("Ants")
    for message in (b"(init l 11 play_on)", *messages):
        inbox.take(message + b"\0")
    assert inbox.error_count == 0
    return np.asarray(inbox.percepts).tobytes()


def test_the_opponents_name_and_messages_change_nothing():
    message = get_recorded_message("left", b"see")
    message = message[:-1] + b' ((p "Bees" 4) 9 3 0 0 10 0))'
    expected = parse_percept(message)
    assert parse_percept(message.replace(b'"Bees"', b'"Team_R"')) == expected
    assert parse_percept(message, b'(hear %s 20 opp "abcdefghij")' % message.split()[1]) == expected


def test_without_protocol_19_both_legs_dash_alike():
    scenario = PlayerScenario()
    scenario.decide(0, 10 + 8j)
    assert scenario.command.left != scenario.command.right
    scenario.percept.two_legs = False
    scenario.decide(0, 10 + 8j)
    assert scenario.command.action == BodyCommandType.TURN
