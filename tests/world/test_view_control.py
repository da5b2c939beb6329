import pytest

from agents.game.command import BodyCommandType, Command
from agents.game.geometry import from_polar, wrap_angle
from agents.skills.intermediate.view_control import control_view, search_ball
from learning.records import allocate_record
from tests.world.scenario_builder import WorldScenario


def choose_view(scenario: WorldScenario, target=0j, urgency=0.0, turn=0.0) -> Command:
    command = allocate_record(Command)
    command.action, command.direction = BodyCommandType.TURN, turn
    control_view(scenario.world, scenario.params, complex(target), urgency, command)
    return command


def execute_turns(scenario: WorldScenario, command: Command) -> float:
    """Execute the turns of body and neck, add an empty `see`, and return the face direction."""
    sense = scenario.percept.body
    sense.counts.turn += 1
    sense.counts.turn_neck += 1
    sense.neck = int(scenario.world.me.neck + command.neck)
    player = scenario.add_see().step(command).me
    return wrap_angle(player.body + player.neck)


@pytest.mark.parametrize("turn", [0.0, 70.0])
def test_a_ball_that_an_opponent_can_kick_nearby_stays_in_view_and_in_focus(turn):
    scenario = WorldScenario()
    other_opponents = {unum: from_polar(unum, -60) for unum in range(3, 12)}
    opponents = {2: from_polar(8.5, 50), **other_opponents}
    scenario.set_positions(0j, from_polar(8, 50), opponents=opponents).race.opponent_cycles = 0
    command = choose_view(scenario, turn=turn)
    assert command.neck + turn == pytest.approx(50, abs=20)
    focus = from_polar(command.focus_distance, command.focus_direction + command.neck + turn)
    assert focus == pytest.approx(from_polar(8, 50), abs=0.2)


def test_a_required_target_has_priority_over_the_ball():
    scenario = WorldScenario()
    scenario.set_positions(0j, from_polar(8, 50)).race.opponent_cycles = 0
    assert choose_view(scenario, from_polar(20, -70), 1.0).neck == pytest.approx(-70, abs=25)


def test_the_holder_scans_the_whole_range_of_its_neck():
    scenario, faces = WorldScenario(), []
    world = scenario.set_positions(0j, 0.5)
    world.me.reach = 0
    for _ in range(6):
        world.ball.is_lost, world.ball.vel_age = False, 0
        faces.append(execute_turns(scenario, choose_view(scenario)))
    assert all(min(abs(face - angle) for face in faces) <= 30 for angle in range(-100, 101, 10))


def test_a_search_starts_where_the_ball_was_and_covers_the_circle():
    scenario, faces = WorldScenario(), []
    scenario.set_positions(0j, from_polar(10, 140)).ball.is_lost = True
    scenario.world.cycle += 10
    for _ in range(7):
        command = allocate_record(Command)
        search_ball(scenario.world, scenario.params, command)
        faces.append(execute_turns(scenario, command))
    assert faces[0] == pytest.approx(140, abs=5)
    assert all(min(abs(wrap_angle(face - angle)) for face in faces) <= 30 for angle in range(360))
