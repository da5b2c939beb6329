"""A kicker's world model, filled with the true state that a game log holds."""

from agents.game.command import Command
from agents.game.flags import FOULED
from agents.game.numbering import PLAYER_COUNT, get_player_index, get_side, get_unum, get_unum_index
from agents.game.params import Params
from agents.game.percept import Card, Percept
from agents.strategy.models.pass_model import PassFeatureBuffer
from agents.world.intercept_table import ReachModel, update_intercept_table
from agents.world.update import update_world
from agents.world.world_model import WorldModel
from arena.analysis.game_log import GameLog, LogFrame, LoggedDynamics
from arena.analysis.log_percepts import fill_coach_percept
from arena.analysis.touches import Touch
from learning.compiled import compiled
from learning.records import Array, Record, allocate_records

REPLAYED_FRAME_COUNT = 10  # before a kick, to count down the cycles for which a tackler is frozen


class KickerState(Record):
    """What a player that sees everything knows as it kicks. Its team attacks toward +x."""

    world: WorldModel
    reach_model: ReachModel
    features: PassFeatureBuffer  # scratch
    last_command: Command  # always empty


def load_kicker_state(game: GameLog, kick: Touch) -> Array[KickerState]:
    """Return one record with the state before `kick`. `game` must have `dynamics` and `params`."""
    states, percepts = allocate_records(KickerState), allocate_records(Percept)
    percepts[0].side, percepts[0].number, percepts[0].goalie = kick.side, kick.unum, kick.goalie
    assert game.dynamics is not None and game.params is not None
    window = slice(max(kick.frame - REPLAYED_FRAME_COUNT, 0), kick.frame)
    _replay_frames(game.frames[window], game.dynamics[window], game.params, percepts, states)  # type: ignore[arg-type]
    return states


@compiled
def _replay_frames(
    frames: Array[LogFrame],
    dynamics: Array[Array[LoggedDynamics]],
    params: Array[Params],
    percepts: Array[Percept],
    states: Array[KickerState],
) -> None:
    state, world = states[0], states[0].world
    for index in range(len(frames)):
        fill_coach_percept(frames, index, percepts)
        _add_player_fields(frames[index], dynamics[index], percepts[0])
        update_world(world, params[0], percepts[0], state.last_command)
    world.view_state.last_seen_cycles[:] = world.cycle
    update_intercept_table(world, params[0].server, state.reach_model)


@compiled
def _add_player_fields(frame: LogFrame, dynamics: Array[LoggedDynamics], percept: Percept) -> None:
    """Complete a coach's `percept` to that of a player with `fullstate`, who knows all types."""
    for index in range(PLAYER_COUNT):
        player, logged = percept.full.players[index], frame.players[index]
        player.present = player.present and player.card != Card.RED
        player.vel, player.body, player.neck = dynamics[index].vel, logged.body, logged.neck
        player.fouled, player.stamina.recovery = (
            logged.state & FOULED != 0,
            dynamics[index].recovery,
        )
        if get_side(index) == percept.side:
            percept.our_types[get_unum_index(get_unum(index))] = dynamics[index].type_id
        else:
            percept.advice.their_types[get_unum_index(get_unum(index))] = dynamics[index].type_id
    self_index = get_player_index(percept.side, percept.number)
    percept.body.stamina = frame.players[self_index].stamina
    percept.body.effort = dynamics[self_index].effort
    percept.body.capacity = dynamics[self_index].capacity
