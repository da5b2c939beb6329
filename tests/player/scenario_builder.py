"""One player that receives the true state, and whose decision can be read."""

from agents.game.command import Command
from agents.game.modes import Mode, RefereeEvent
from agents.game.numbering import get_player_index
from agents.game.params import Params
from agents.game.percept import Percept, clear_percept
from agents.game.pitch import LEFT
from agents.player.cycle import step
from agents.player.memory import view_memory
from agents.player.team import load_team
from learning.records import allocate_records

DISTANT_DEFENDERS = {1: 50 + 0j, 2: 40 + 25j, 3: 40 - 25j}


class PlayerScenario:
    """Positions are in the player's frame. Its team faces their goal, and opponents face ours."""

    def __init__(self, unum=7, side=LEFT, team="formica", **tactics):
        team = load_team(team).with_tactics(tactics)
        self.config, self.memory = team.config, team.new_memory()
        self.mind = view_memory(self.memory).mind
        self.params, self.percepts, self.commands = map(
            allocate_records, (Params, Percept, Command)
        )
        self.percept, self.command = self.percepts[0], self.commands[0]
        self.percept.side, self.percept.number, self.percept.goalie = side, unum, unum == 1
        self.percept.body.stamina, self.percept.body.effort = 8000.0, 1.0
        self.percept.body.capacity = 130600.0
        self.side, self.unum = side, unum
        self.set_mode(Mode.PLAY_ON)

    def set_mode(self, mode, side=0):
        """Announce `mode` for `side`, OURS or THEIRS, in the next cycle."""
        self.percept.calls[0] = (RefereeEvent.NEW_MODE, mode, side * self.side, 0)
        self.percept.call_count = 1
        return self

    def decide(self, pos, ball_pos, teammates=None, opponents=DISTANT_DEFENDERS, vel=0j, cycles=1):
        """Show the same positions, by unum, for `cycles`. Return a copy of the last action."""
        fullstate = self.percept.full
        fullstate.ball_pos, fullstate.ball_vel = ball_pos * self.side, vel * self.side
        teams = {self.side: {**(teammates or {}), self.unum: pos}, -self.side: opponents}
        for side, positions in teams.items():
            for unum, position in positions.items():
                player = fullstate.players[get_player_index(side, unum)]
                player.present, player.pos, player.goalie = True, position * self.side, unum == 1
                player.body = 0.0 if side == LEFT else 180.0
                player.stamina.level, player.stamina.recovery = self.percept.body.stamina, 1.0
        for _ in range(cycles):
            fullstate.fresh = True
            self.percept.time += 1
            step(self.memory, self.params, self.percepts, self.commands)
            clear_percept(self.percept)
        return self.mind.decision.action.copy()


def mirror(positions, y_sign):
    """Return `positions`, a mapping from unums, with each y multiplied by `y_sign`."""
    return {unum: complex(pos.real, y_sign * pos.imag) for unum, pos in positions.items()}
