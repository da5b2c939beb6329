"""The knowledge base and its file: each player's payoff matrices, and the history of rounds."""

import copy
import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import yaml

from agents.coach.duel_detection import DEFENDER_ACTION_COUNT, MAX_PAYOFF
from agents.game.advice import ATTACKER_ACTION_COUNT
from agents.game.pitch import TEAM_SIZE
from learning.errors import InputError
from learning.files import TEMPORARY_PREFIX, lock_temporary_file, write_text
from learning.games.payoffs import PayoffTable
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

FORMAT = 2  # the history of format 1 has no payoffs
MAX_SAVED_ROUNDS = 1000
TABLES = ("attack", "defence")
SUMS = ("rounds", "totals", "squares")  # the arrays of a PayoffTable
SUM_SHAPE, MAX_SUM = (TEAM_SIZE, ATTACKER_ACTION_COUNT, DEFENDER_ACTION_COUNT), 1e12
MAX_MATCH_INDEX = 10**9


class DuelRound(NamedTuple):
    """A duel in which our player `unum` had the ball."""

    match: int
    unum: int
    play: int
    reply: int
    payoff: float


@dataclass(frozen=True)
class KnowledgeSnapshot:
    """The validated content of a knowledge file, unaffected by later changes to the file."""

    path: Path
    document: dict[str, Any] = field(repr=False)

    def compute_digest(self) -> str:
        """Return a hash of the content, independent of `path` and of the YAML layout."""
        return hashlib.sha256(repr(self.document).encode()).hexdigest()

    def write(self, path: Path) -> None:
        """Write a knowledge file with the same digest to `path`."""
        content = {"format": FORMAT, **self.document}
        text = yaml.dump(content, None, yaml.CSafeDumper, default_flow_style=None, sort_keys=False)
        write_text(path, text)


class KnowledgeBase:
    """Both tables are indexed [our player, play, reply], and hold our own player's payoffs."""

    def __init__(self, prior_payoffs: np.ndarray) -> None:
        self.attack = PayoffTable(prior_payoffs, TEAM_SIZE)
        self.defence = PayoffTable(MAX_PAYOFF - prior_payoffs, TEAM_SIZE)
        self.history: list[DuelRound] = []

    def compute_next_match(self) -> int:
        """Return the first match index after those in `history`."""
        return max((duel.match for duel in self.history), default=-1) + 1

    def save(self, path: Path) -> None:
        """Replace `path` with this knowledge."""
        document: dict[str, Any] = {table: {} for table in TABLES}
        for (table, name), array in self._get_sums().items():
            document[table][name] = array.round(6).tolist()
        history = _truncate_history(self.history)
        document["history"] = [[*row, round(payoff, 3)] for *row, payoff in history]
        KnowledgeSnapshot(path, document).write(path)

    def restore(self, snapshot: KnowledgeSnapshot) -> None:
        """Load `snapshot`. A round without a payoff gets the mean for its play and reply."""
        for (table, name), array in self._get_sums().items():
            array[:] = snapshot.document[table][name]
        means = self.attack.compute_team_matrix().tolist()
        history = [
            DuelRound(match, unum, play, reply, payoff[0] if payoff else means[play][reply])
            for match, unum, play, reply, *payoff in snapshot.document["history"]
        ]
        self.history = _truncate_history(history)

    def merge_into(self, path: Path, baseline: Self) -> None:
        """Add the match played since `baseline` to the knowledge file `path`, under a lock.

        A missing or empty file starts from `baseline`. Raise InputError for any other kind of file.
        """
        path = path.resolve()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock_path = path.with_name(f"{TEMPORARY_PREFIX}lock.{path.name}")
            with lock_temporary_file(lock_path, wait=True):
                merged = copy.deepcopy(baseline)
                if snapshot := read_save_file(path):
                    merged.restore(snapshot)
                for key, array in merged._get_sums().items():
                    array[:] += self._get_sums()[key] - baseline._get_sums()[key]
                match, rounds = merged.compute_next_match(), self.history[len(baseline.history) :]
                merged.history += [duel._replace(match=match) for duel in rounds]
                merged.save(path)
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from error

    def _get_sums(self) -> dict[tuple[str, str], np.ndarray]:
        return {(key, name): getattr(getattr(self, key), name) for key in TABLES for name in SUMS}


def read_knowledge(path: Path) -> KnowledgeSnapshot:
    """Read a knowledge file of format 1 or 2. Raise InputError for any other file."""
    root = YamlValue({"history": []} | read_yaml(path, FORMAT, oldest=1), str(path))
    fields = root.as_fields([*TABLES, "history"])
    document: dict[str, Any] = {}
    for table in TABLES:
        sums = fields[table].as_fields(SUMS)
        document[table] = {name: sums[name].as_array(SUM_SHAPE, 0, MAX_SUM) for name in SUMS}
    document["history"] = [_parse_round(row) for row in fields["history"].as_list()]
    return KnowledgeSnapshot(path, document)


def read_save_file(path: Path) -> KnowledgeSnapshot | None:
    """Read the file that the `save` setting names, or return None if it is missing or empty."""
    if not path.exists():
        return None
    if not path.is_file():
        raise InputError(f"{path}: is not a regular file: choose another path for `save`")
    try:
        return read_knowledge(path) if path.stat().st_size else None
    except InputError as error:
        raise InputError(f"`save` replaces only a knowledge file: {error}") from error


def _parse_round(row: YamlValue) -> list[float]:
    field_count = len(DuelRound._fields)
    match, unum, play, reply, *payoff = row.as_list(field_count - 1, field_count)
    return [
        match.as_integer(0, MAX_MATCH_INDEX),
        unum.as_integer(1, TEAM_SIZE),
        play.as_integer(0, ATTACKER_ACTION_COUNT - 1),
        reply.as_integer(0, DEFENDER_ACTION_COUNT - 1),
        *(value.as_number(0, MAX_PAYOFF) for value in payoff),
    ]


def _truncate_history(history: list[DuelRound]) -> list[DuelRound]:
    """Return the last rounds, in whole matches if possible: a state depends on earlier rounds."""
    kept, dropped = history[-MAX_SAVED_ROUNDS:], history[:-MAX_SAVED_ROUNDS]
    return [duel for duel in kept if not dropped or duel.match != dropped[-1].match] or kept
