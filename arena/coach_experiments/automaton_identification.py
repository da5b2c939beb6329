"""One rcssserver match against a hidden automaton, to test identification and advice delivery."""

import asyncio
from typing import Any

import numpy as np

from agents.coach.coach import Coach, make_coach_step
from agents.game.numbering import UNUMS
from agents.game.pitch import TEAM_SIZE
from agents.player.cycle import step
from agents.player.memory import MEMORY_DTYPE
from agents.protocol.link import Address, Link
from agents.protocol.squad import allocate_shared_copies, precompile_step
from agents.protocol.staff import CoachClient
from agents.trainer.automaton_opponent import create_memory
from arena.coach_experiments.opponents import AUTOMATA, AUTOMATON_BASE_TEAM, compute_agreement
from arena.series.series_builder import DEFAULT_MATCH_OPTIONS
from arena.series.server import Kind
from arena.series.udp_runner import ForkedTeam, ServerConfig, open_udp_match
from arena.training_matches import load_cached_team

OPTIONS = DEFAULT_MATCH_OPTIONS | {
    "server::auto_mode": "true",
    "server::fullstate_r": "true",
    "server::synch_micro_sleep": "300",
    "server::game_logging": "false",
    "server::text_logging": "false",
}


def identify_automaton(team: str, opponent: str, seed: int, open_network: bool) -> dict[str, Any]:
    """Play `team` against AUTOMATA[`opponent`], with its coach in this process for inspection."""
    ours = allocate_shared_copies(load_cached_team(team).new_memory(), TEAM_SIZE)
    their_memory = create_memory(load_cached_team(AUTOMATON_BASE_TEAM), AUTOMATA[opponent])
    theirs = allocate_shared_copies(their_memory, TEAM_SIZE)
    coach = Coach(load_cached_team(team).with_coach({"knowledge": None, "save": None}).coach or {})
    coach_step = make_coach_step(coach)
    precompile_step(step, ours[0])
    with open_udp_match(ServerConfig(Kind.RCSSSERVER, OPTIONS, seed, open_network)) as match:
        match.fork_teams([ForkedTeam("Formica", step, ours), ForkedTeam("Automaton", step, theirs)])
        link = Link(Address(match.address.host, match.address.coach_port), "Formica").join_coach()
        client = CoachClient(link, coach_step)
        asyncio.run(client.run())

    received = np.asarray(ours).view(MEMORY_DTYPE)["mind"]["coaching"]["advice"][:, 0]
    sent = np.array([message.advice for message in coach.advice_messages], received.dtype)
    return {
        "opponent": opponent,
        "rounds": [len(coach.advisor.get_rounds(unum)) for unum in UNUMS],
        "states": len(coach.advisor.general_learner.model),
        "agreement": compute_agreement(coach.advisor, AUTOMATA[opponent]),
        "briefings": len(sent),
        "refused": client.inbox.error_count,
        "intact": int((sent.reshape(-1, TEAM_SIZE) == received).any(axis=0).sum()),
        "biased": int(received["bias"].any(axis=(1, 2)).sum()),
    }
