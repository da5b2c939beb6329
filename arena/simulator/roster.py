"""Adding, removing and substituting players, and resetting their stamina."""

from agents.game import numbering
from agents.game.params import PLAYER_TYPE_COUNT
from agents.game.percept import Card
from agents.game.pitch import HALF_WIDTH, LEFT, RIGHT
from arena.simulator.state import LEFT_COACH, NO_PLAYER, RIGHT_COACH, Match, SimulatedPlayer
from learning.compiled import compiled
from learning.records import Array

BENCH_SPACING = 3.0


@compiled
def initialize_players(matches: Array[Match]) -> None:
    """Prepare a new match for players to join."""
    match = matches[0]
    match.ball.size = match.params.server.ball_size
    for index, player in enumerate(match.players):
        player.side, player.unum = numbering.get_side(index), numbering.get_unum(index)
        player.index = match.command_order[index] = index
        player.size = match.params.types[0].player_size
        match.percepts[index].side, match.percepts[index].number = player.side, player.unum
        remove_player(match, player)
        _reset_stamina(match, player)
    match.percepts[LEFT_COACH].side, match.percepts[RIGHT_COACH].side = LEFT, RIGHT


@compiled
def add_player(matches: Array[Match], side: int, goalie: bool, gaussian_see: bool) -> int:
    """Add a player with the next unum of `side`, which must not be full. Return its index."""
    match, team = matches[0], matches[0].teams[numbering.get_team_index(side)]
    team.player_count += 1
    player = match.players[numbering.get_player_index(side, team.player_count)]
    player.present, player.goalie, player.gaussian_see = True, goalie, gaussian_see
    server = match.params.server
    match.gets_full_state[player.index] = server.fullstate_l if side == LEFT else server.fullstate_r
    return player.index


@compiled
def remove_player(match: Match, player: SimulatedPlayer) -> None:
    """Move `player` out of the match, to its position beside the pitch."""
    player.present = False
    player.pos = complex(-BENCH_SPACING * player.unum * player.side, -HALF_WIDTH - BENCH_SPACING)
    player.vel = player.accel = 0j
    if match.ball_holder == player.index:
        match.ball_holder = NO_PLAYER


@compiled
def _reset_stamina(match: Match, player: SimulatedPlayer) -> None:
    stamina, server = player.stamina, match.params.server
    stamina.level, stamina.capacity = server.stamina_max, server.stamina_capacity
    stamina.effort, stamina.recovery = match.params.types[player.type_id].effort_max, 1.0


@compiled
def refresh_all(match: Match) -> None:
    """Restore every player's stamina, effort, recovery and capacity."""
    for player in match.players:
        _reset_stamina(match, player)


@compiled
def substitute_player(match: Match, player: SimulatedPlayer, type_id: int) -> None:
    """Replace `player` with a rested one of `type_id`, which only its own side is told."""
    player.type_id, player.size = type_id, match.params.types[type_id].player_size
    player.type_change_count += 1
    player.card = Card.NONE
    _reset_stamina(match, player)
    for percept in match.percepts:
        if percept.side == player.side:
            percept.our_types[numbering.get_unum_index(player.unum)] = type_id
        else:
            percept.their_changes[numbering.get_unum_index(player.unum)] += 1


@compiled
def assign_player_types(match: Match) -> None:
    """Give the lowest unused types to the players that no coach gave one, the goalie first."""
    server = match.params.server
    has_no_halves = server.nr_normal_halfs == 0 and server.nr_extra_halfs == 0
    if match.rules.allow_mult_default_type or has_no_halves:
        return
    assigned = 0  # a bit for each player index
    for player in match.players:
        assigned |= int(player.type_change_count > 0) << player.index
    for is_goalie in (True, False):
        for player in match.players:
            if player.goalie == is_goalie and player.present and not player.type_change_count:
                type_id = _find_unused_type(match, player.side, assigned)
                assigned |= 1 << player.index
                if type_id != player.type_id:
                    substitute_player(match, player, type_id)


@compiled
def _find_unused_type(match: Match, side: int, assigned: int) -> int:
    for type_id in range(PLAYER_TYPE_COUNT):
        use_count = 0
        for player in match.players:
            if player.side == side and player.type_id == type_id and assigned >> player.index & 1:
                use_count += 1
        if use_count < match.params.server.pt_max:
            return type_id
    return 0
