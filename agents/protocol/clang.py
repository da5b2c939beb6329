"""Advice in CLang, the server's standard coach language.

    (advice (9999 (true)
        (do our {0} "no 4" "t 1200" "risk-30" "shape 1" "off 0")
        (do opp {9} (htype 12))
        (do our {7} "at 0" (mark {3}) "0P+35>1" "0D-20>0" "1O+10>0")))

CLang has actions for player types and marking but none for an automaton, so each transition is a
named action: "0P+35>1" means "in state 0 favour a Pass by 0.35, and after one go to state 1". An
omitted transition has no bias and leads to state 0. The server limits a name to eight characters.
"""

import re

import numpy as np

from agents.game.advice import BIAS_STEPS, MAX_STATES, UNKNOWN_TYPE, Advice, AttackerAction
from agents.game.coach_commands import AdviceMessage, ClangChannel
from agents.game.numbering import UNUMS
from agents.game.params import PLAYER_TYPE_COUNT
from learning.records import Array

ACTION_LETTERS = "".join(action.name[0] for action in AttackerAction)
TEMPLATES = {
    ClangChannel.ADVICE: "(advice (9999 (true) {}))",
    ClangChannel.INFO: "(info (9999 (true) {}))",
    ClangChannel.DEFINE: "(define (definerule briefing direc ((true) {})))",
}

# The server reformats a message, and omits the spaces between actions.
_STATE = f"([0-{MAX_STATES - 1}])"
_UNUM = r"\{ ?([1-9]|1[01]) ?\}"
_HEADER = re.compile(
    rb'"no (\d{1,5})" *"t (\d{1,6})" *"risk(-?\d{1,3})" *"shape (\d\d?)" *"off (\d{1,4})"'
)
_TYPE = re.compile(rf"opp {_UNUM} +\(htype (\d\d?)\)".encode())
_PLAYER = re.compile(rf'our {_UNUM} *"at {_STATE}"(?: *\(mark {_UNUM}\))?([^()]*)'.encode())
_TRANSITION = re.compile(rf'"{_STATE}([{ACTION_LETTERS}])([+-]\d{{1,3}})>{_STATE}"'.encode())


def format_advice(message: AdviceMessage) -> bytes:
    """Return the whole `(say ...)` command, without the final NUL."""
    records = np.asarray(message.advice)
    common = records[0]
    risk = round(common["risk"] * BIAS_STEPS)
    header = f'"no {common["serial"]}" "t {common["issued"]}" "risk{risk}"'
    directives = [f'(do our {{0}} {header} "shape {common["formation"]}" "off {common["absent"]}")']
    for unum, type_id in zip(UNUMS, common["their_types"].tolist(), strict=True):
        if type_id != UNKNOWN_TYPE:
            directives.append(f"(do opp {{{unum}}} (htype {type_id}))")
    for unum, advice in zip(UNUMS, records, strict=False):
        directives.append(f"(do our {{{unum}}} {' '.join(_format_actions(advice))})")
    return f"(say {TEMPLATES[message.channel].format(' '.join(directives))})".encode()


def _format_actions(advice: np.void) -> list[str]:
    actions = [f'"at {advice["state"]}"']
    if advice["mark"]:
        actions.append(f"(mark {{{advice['mark']}}})")
    steps, successor = np.rint(advice["bias"] * BIAS_STEPS).astype(int), advice["successor"]
    for state, action in np.argwhere(steps | successor).tolist():
        letter = ACTION_LETTERS[action]
        actions.append(f'"{state}{letter}{steps[state, action]:+}>{successor[state, action]}"')
    return actions


def parse_advice(message: bytes, unum: int, output: Array[Advice]) -> bool:
    """Write the part of a coach's `message` for `unum` to the one-element array `output`.

    If `message` is not advice, change nothing and return False.
    """
    header = _HEADER.search(message)
    own_part = _PLAYER.match(message, max(0, message.find(b"our {%d}" % unum)))
    if not header or not own_part:
        return False
    serial, issued, risk, formation, absent = map(int, header.groups())
    _, state, mark, transitions = own_part.groups()

    advice = np.asarray(output)
    advice["serial"], advice["issued"], advice["formation"] = serial, issued, formation
    advice["state"], advice["mark"] = int(state), int(mark or 0)
    advice["risk"], advice["absent"] = _decode_fraction(risk), absent
    bias, successor = advice["bias"][0], advice["successor"][0]
    bias.fill(0.0)
    successor.fill(0)
    for source, letter, steps, target in _TRANSITION.findall(transitions):
        index = int(source), ACTION_LETTERS.index(letter.decode())
        bias[index], successor[index] = _decode_fraction(int(steps)), int(target)
    pairs = _TYPE.findall(message)
    type_ids = {int(key): int(value) for key, value in pairs if int(value) < PLAYER_TYPE_COUNT}
    advice["their_types"][0] = [type_ids.get(opponent, UNKNOWN_TYPE) for opponent in UNUMS]
    return True


def _decode_fraction(steps: int) -> float:
    return min(max(steps / BIAS_STEPS, -1.0), 1.0)
