"""Validating options. One that is unknown, or whose value is not supported, is refused."""

import functools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from agents.game.command import MAX_MESSAGE_LENGTH
from agents.game.params import Params, PlayerType, ServerParams
from arena.simulator.options import read_options, unquote_value
from arena.simulator.player_types import PlayerTypeRanges
from arena.simulator.state import RuleOptions
from learning.errors import InputError, suggest_nearest
from learning.records import allocate_record

OptionValue = bool | int | float | str

FIXED_OPTIONS_PATH = Path(__file__).with_name("fixed.conf")
MAX_OPTION_VALUE = 2**31 - 1
TEAM_NAME = re.compile(r"[-+\w]{1,15}", re.ASCII)
BOOLEAN_VALUES = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}

# These are parts of option names. An ignored option has no effect here, whatever its value.
IGNORED = ("::version", "::synch_micro_sleep", "::verbose", "CSVSaver::filename")
UNPUBLISHED = ("::version", "server::random_seed", "::host", "::coach_msg_file", "::max_monitors")
MAY_BE_NEGATIVE = ("half_time", "stamina_capacity", "goalie_max_moves", "random_seed", "_delta_")
MUST_BE_POSITIVE = (
    *("ball_decay", "ball_speed_max", "clang_win_size", "kickable_margin"),
    *("player_size", "stamina_max", "tackle_dist", "tackle_width"),
)
INTEGER_RANGES = {
    "game_log_version": range(5, 7),
    **dict.fromkeys(["say_msg_size", "say_coach_msg_size"], range(MAX_MESSAGE_LENGTH + 1)),
    **dict.fromkeys(["game_log_compression", "text_log_compression"], range(10)),
    **dict.fromkeys(["port", "coach_port", "olcoach_port"], range(1, 2**16)),
}
# The fields whose option is not the field's name in the namespace of its record.
OPTION_NAMES = {
    "pt_max": "player::pt_max",
    "subs_max": "player::subs_max",
    "allow_mult_default_type": "player::allow_mult_default_type",
    "player_speed_max_min": "server::player_speed_max_min",
    "effort_max": "server::effort_init",
}


@dataclass
class ServerOptions:
    """The options for ports, logs and team processes. rcssserver lacks `host` and `random_seed`."""

    host: str = "127.0.0.1"
    port: int = 6000
    coach_port: int = 6001
    olcoach_port: int = 6002
    random_seed: int = -1
    game_over_wait: int = 100
    start_goal_l: int = 0
    start_goal_r: int = 0
    fixed_teamname_l: str = ""
    fixed_teamname_r: str = ""
    team_l_start: str = ""
    team_r_start: str = ""
    log_date_format: str = "%Y%m%d%H%M%S-"
    game_logging: bool = True
    game_log_version: int = 6
    game_log_compression: int = 0
    game_log_dir: str = "./"
    game_log_dated: bool = True
    game_log_fixed: bool = False
    game_log_fixed_name: str = "rcssserver"
    text_logging: bool = True
    text_log_compression: int = 0
    text_log_dir: str = "./"
    text_log_dated: bool = True
    text_log_fixed: bool = False
    text_log_fixed_name: str = "rcssserver"


class SimulatorSettings:
    """Options, validated and stored in the records that use them. Raises InputError."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self.params, self.rules = allocate_record(Params), allocate_record(RuleOptions)
        self.type_ranges, self.server_options = PlayerTypeRanges(), ServerOptions()
        self.types_seed = -1  # as in rcssserver, a negative seed is not set
        self._targets = dict(self._find_targets())
        for name, text in options.items():
            self._set_option(name, unquote_value(text))
        _check_fixed_names(self.server_options)

    def get_published_values(self, namespace: str) -> dict[str, OptionValue]:
        """Return the contents of `server_param` or `player_param`, for `server` or `player`."""
        values = {name: _infer_value(text) for name, text in _read_fixed_options().items()}
        values |= {name: self._get_value(name) for name in self._targets}
        return {
            name.partition("::")[2]: value
            for name, value in sorted(values.items())
            if name.startswith(namespace) and not name.endswith(UNPUBLISHED)
        }

    def _find_targets(self) -> Iterator[tuple[str, tuple[Any, str]]]:
        """Yield each settable option's name, with the object and the field that store it."""
        for namespace, target, target_type in (
            ("server", self.params.server, ServerParams),
            ("server", self.params.types[0], PlayerType),
            ("server", self.rules, RuleOptions),
            ("server", self.server_options, ServerOptions),
            ("player", self.type_ranges, PlayerTypeRanges),
        ):
            for field in target_type.__annotations__.keys() - {"catchable_area_l_stretch"}:
                name = OPTION_NAMES.get(field, f"{namespace}::{field}")
                if name not in _read_fixed_options():
                    yield name, (target, field)
        yield "player::random_seed", (self, "types_seed")

    def _get_value(self, name: str) -> OptionValue:
        value = getattr(*self._targets[name])
        return value.item() if isinstance(value, np.generic) else value

    def _set_option(self, name: str, text: str) -> None:
        fixed_options = _read_fixed_options()
        if name in self._targets:
            setattr(*self._targets[name], _parse_value(name, text, type(self._get_value(name))))
        elif name in fixed_options:
            supported = unquote_value(fixed_options[name])
            if _infer_value(text) != _infer_value(supported) and not name.endswith(IGNORED):
                raise InputError(f"{name}={text}: the embedded server supports only {supported!r}")
        else:
            known_names = [*self._targets, *fixed_options]
            raise InputError(f"unknown option {name}{suggest_nearest(name, known_names)}")


def _check_fixed_names(options: ServerOptions) -> None:
    """rcssserver ignores or truncates an invalid name, and then sends the real or a shorter one."""
    left, right = options.fixed_teamname_l, options.fixed_teamname_r
    for option, name in (("server::fixed_teamname_l", left), ("server::fixed_teamname_r", right)):
        if name and not TEAM_NAME.fullmatch(name):
            raise InputError(f"{option}={name}: expected 1 to 15 letters, digits, +, - or _")
    if left and left == right:
        raise InputError(f"server::fixed_teamname_l and _r are both {left!r}: they must differ")


@functools.cache
def _read_fixed_options() -> dict[str, str]:
    return read_options([f"include='{FIXED_OPTIONS_PATH}'"])


def _infer_value(text: str) -> OptionValue:
    try:
        return float(BOOLEAN_VALUES.get(text.lower(), text))
    except ValueError:
        return unquote_value(text)


def _parse_value(name: str, text: str, value_type: type) -> OptionValue:
    if value_type is str:
        return text
    if value_type is bool:
        if text.lower() not in BOOLEAN_VALUES:
            raise InputError(f"{name}={text}: expected true or false")
        return BOOLEAN_VALUES[text.lower()]
    try:
        value = value_type(text)
    except ValueError:
        expected = "a whole number" if value_type is int else "a number"
        raise InputError(f"{name}={text}: expected {expected}") from None
    field = name.partition("::")[2]
    if (allowed := INTEGER_RANGES.get(field)) and value not in allowed:
        raise InputError(f"{name}={text}: expected {allowed[0]} to {allowed[-1]}")
    if abs(value) > MAX_OPTION_VALUE or math.isnan(value):
        raise InputError(f"{name}={text}: out of range")
    if value <= 0 and field in MUST_BE_POSITIVE:
        raise InputError(f"{name}={text}: must be above 0")
    if value < 0 and not any(part in name for part in MAY_BE_NEGATIVE):
        raise InputError(f"{name}={text}: must not be negative")
    return value
