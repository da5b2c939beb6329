"""A user's Python file, whose functions replace decisions. docs/extending.md describes it."""

import collections
import ctypes
import difflib
import functools
import inspect
import logging
import sys
import traceback
from collections.abc import Callable, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any, cast, override

import numpy as np

from agents.game.extension_scope import ERROR_PREFIX, current_scope
from agents.player.extension_actions import DecisionType
from agents.player.footballer import Footballer, Move
from agents.player.loaders.retired_features import load_retired_features
from agents.player.memory import MEMORY_DTYPE, MEMORY_SIZE, TeamConfig
from agents.strategy.models.pass_features import PASS_FEATURE_NAMES
from learning.callbacks import register_callback
from learning.errors import InputError
from learning.rules.combined import compute_combined

DECISION_NAMES = [decision.name.lower() for decision in DecisionType]
FUNCTION_NAMES = [*DECISION_NAMES, "pass_odds"]
MISSPELLING_SIMILARITY = 0.85  # from 0 to 1, to one of FUNCTION_NAMES

log = logging.getLogger(__name__)


class Pass(collections.namedtuple("Pass", [*PASS_FEATURE_NAMES, "odds"])):  # type: ignore[misc]
    """The features of a candidate pass, and the rules' probability that the team keeps the ball."""

    __slots__ = ()

    @property
    def safety(self) -> float:
        """`margin`, corrected for the receiver's slack, a slow ball and pressure on the passer."""
        return float(compute_combined(load_retired_features(), self._asdict())["safety"])


def _get_feature_rows(memories: np.ndarray) -> np.ndarray:
    return memories["mind"]["decision"]["planner"]["pass_features"]["row"]


# Compiled code passes the address of one of these fields, which identifies the player's memory.
_PROBE = np.zeros(1, MEMORY_DTYPE)
_POLICIES_OFFSET = _PROBE["policies"].ctypes.data - _PROBE.ctypes.data
_FEATURES_OFFSET = _get_feature_rows(_PROBE).ctypes.data - _PROBE.ctypes.data


class _MemoryView:
    """The parts of the player's memory at `address` that an extension uses."""

    def __init__(self, address: int) -> None:
        buffer = memoryview((ctypes.c_char * MEMORY_SIZE).from_address(address))
        memories = np.frombuffer(buffer, MEMORY_DTYPE)
        self.requests = memories["request"]
        self.features = _get_feature_rows(memories)[0, : len(PASS_FEATURE_NAMES)]
        self.player = Footballer(np.frombuffer(buffer.toreadonly(), MEMORY_DTYPE)[0].mind)
        self.cycles, self.last_cycle = memories["mind"]["world"]["cycle"], 0


class _Instance:
    """One execution of an extension's file: its globals, and each player's notes."""

    def __init__(self, path: Path, source: bytes) -> None:
        self.functions = _load_functions(path, source)
        self._get_cached_view = functools.cache(_MemoryView)

    def get_view(self, address: int) -> _MemoryView:
        view = self._get_cached_view(address)
        if (cycle := view.cycles.item()) < view.last_cycle:  # a new match in the same memory
            view.player.notes.clear()
        view.last_cycle = cycle
        return view


class Extension:
    """A loaded extension. Whenever one of its functions raises, the built-in decision plays."""

    def __init__(self, path: Path, source: bytes) -> None:
        self.path, self.source = path, source
        self._default_instance = _Instance(path, source)
        self._logged_errors: set[tuple[object, ...]] = set()
        self._callbacks = register_callback(self._decide), register_callback(self._predict_pass)

    @override
    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.source)  # the callbacks are valid in one process

    def install(self, config: TeamConfig) -> None:
        """Point `config` at the functions that the file defines."""
        names = self._default_instance.functions
        decisions = [each for each in DecisionType if DECISION_NAMES[each] in names]
        config.extension_mask = sum(1 << decision for decision in decisions)
        config.extension_callback, pass_callback = self._callbacks
        config.pass_model.extension_callback = pass_callback if "pass_odds" in names else 0

    def _decide(self, policies_address: int, decision: float) -> float:
        name, address = DECISION_NAMES[int(decision)], policies_address - _POLICIES_OFFSET
        try:
            instance = self._get_instance()
            view = instance.get_view(address)
            move = instance.functions[name](view.player)
            if isinstance(move, Move):
                # Convert all fields first, so that an invalid one leaves the request unset.
                view.requests[0] = np.array((True, *move), view.requests.dtype)
            elif move is not None:
                raise TypeError(f"expected a move such as player.hold(), or None, not {move!r:.60}")
        except Exception as error:
            self._report_error(name, address, error)
        return decision

    def _predict_pass(self, features_address: int, rule_probability: float) -> float:
        address = features_address - _FEATURES_OFFSET
        try:
            instance = self._get_instance()
            view = instance.get_view(address)
            candidate = Pass._make([*view.features.tolist(), rule_probability])
            probability = instance.functions["pass_odds"](view.player, candidate)
            if probability is not None and not 0.0 <= probability <= 1.0:
                raise ValueError(f"expected a probability from 0 to 1, or None, not {probability}")
            return rule_probability if probability is None else float(probability)
        except Exception as error:
            self._report_error("pass_odds", address, error)
            return rule_probability

    def _get_instance(self) -> _Instance:
        if (scope := current_scope.get()) is None:
            return self._default_instance
        if self not in scope.instances:
            scope.instances[self] = _Instance(self.path, self.source)
        return cast(_Instance, scope.instances[self])

    def _report_error(self, name: str, address: int, error: Exception) -> None:
        """Invalidate the current match. Log each exception type and traceback only once."""
        player = self._default_instance.get_view(address).player
        cause = " ".join(traceback.format_exception_only(error)[0].split())
        message = (
            f"{ERROR_PREFIX}{self.path.name}: {name}, for player {player.me.number}"
            f" at time {player.world.time}, raised {cause}"
        )
        if scope := current_scope.get():
            scope.record_error(message)
        lines = [line for _, line in traceback.walk_tb(error.__traceback__)]
        if (key := (name, type(error), *lines)) not in self._logged_errors:
            self._logged_errors.add(key)
            log.error("%s\nThe built-in decision plays instead.", message, exc_info=error)


def _load_functions(path: Path, source: bytes) -> Mapping[str, Callable[..., Any]]:
    loader = SourceFileLoader(f"extension_{path.stem}", str(path))
    spec = ModuleSpec(loader.name, loader)
    module = sys.modules[spec.name] = module_from_spec(spec)
    module.__file__ = str(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join(f", line {frame.lineno}" for frame in frames if frame.filename == str(path))
        raise InputError(f"{path}{line}: {type(error).__name__}: {error}") from error
    functions = {name: value for name, value in vars(module).items() if inspect.isfunction(value)}
    for name in functions.keys() - FUNCTION_NAMES:
        matches = difflib.get_close_matches(name.lower(), FUNCTION_NAMES, 1, MISSPELLING_SIMILARITY)
        if matches and matches[0] not in functions and not name.startswith("_"):
            raise InputError(f"{path}: nothing calls {name}; did you mean {matches[0]!r}?")
    if not (hooks := {name: functions[name] for name in FUNCTION_NAMES if name in functions}):
        raise InputError(f"{path}: defines none of the functions {', '.join(FUNCTION_NAMES)}")
    return hooks
