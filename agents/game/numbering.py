"""The only conversions between the three ways to number players and teams.

- `unum`: the uniform number, 1 to 11.
- `player_index`: 0 to 21, ordered by team and then by unum.
- `team_index`: 0 or 1.

A `side` is LEFT or RIGHT in the server's frame, and OURS or THEIRS in a team's. LEFT and OURS come
first, so a teammate's `player_index` is also its index in an array of one team.
"""

from agents.game.pitch import LEFT, RIGHT, TEAM_SIZE
from learning.compiled import compiled

PLAYER_COUNT = 2 * TEAM_SIZE
UNUMS = range(1, TEAM_SIZE + 1)  # for Python code
SIDES = (LEFT, RIGHT)  # by team_index


@compiled
def is_valid_unum(unum: int) -> bool:
    """Return whether `unum` is from 1 to 11."""
    return 1 <= unum <= TEAM_SIZE


@compiled
def get_player_index(side: int, unum: int) -> int:
    """Return the `player_index` of `unum` on `side`."""
    return unum - 1 if side == LEFT else TEAM_SIZE + unum - 1


@compiled
def get_unum_index(unum: int) -> int:
    """Return the index of `unum`, 0 to 10, in an array of one team."""
    return unum - 1


@compiled
def get_unum(player_index: int) -> int:
    """Return the unum for a `player_index`, or for an index in an array of one team."""
    return player_index + 1 if player_index < TEAM_SIZE else player_index + 1 - TEAM_SIZE


@compiled
def get_side(player_index: int) -> int:
    """Return LEFT or RIGHT, which equal OURS and THEIRS."""
    return LEFT if player_index < TEAM_SIZE else RIGHT


@compiled
def get_team_index(side: int) -> int:
    """Return 0 for LEFT or OURS, and otherwise 1."""
    return 0 if side == LEFT else 1
