"""Filling the tactics, the pass model and the value network from the content of their files."""

from pathlib import Path
from typing import Any

import numpy as np
import yaml

from agents.game.pass_outcome import ARRIVED_CLASSES, KEPT_CLASSES, PASS_CLASSES, PassClass
from agents.player.loaders.retired_features import load_retired_features
from agents.strategy.models.pass_features import FEATURE_NAMES
from agents.strategy.models.pass_model import PassModel
from agents.strategy.models.tactic_parameters import RETIRED_TACTICS, TACTICS, Tactics
from agents.strategy.models.value_network import HIDDEN_UNIT_COUNT, ValueFeature, ValueNetwork
from agents.strategy.models.view_features import VIEW_FEATURE_NAMES
from learning.errors import InputError
from learning.files import write_text
from learning.rules.rulelist import RuleList
from learning.rules.table import fill_table
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

NETWORK_FORMAT = 1
UNIT_KEYS = ("output", "bias", *(feature.name.lower() for feature in ValueFeature))
SAVED_DECIMALS = 5
WEIGHT_RANGE = (-1e6, 1e6)  # sums of such weights cannot overflow single precision


def fill_network(network: ValueNetwork, path: Path) -> None:
    """Load the value file `path`. A missing weight is 0, so a new feature keeps old files valid."""
    document = YamlValue(read_yaml(path, NETWORK_FORMAT), str(path))
    fields = document.as_fields(required=["offset", "units"], optional=["about"])
    network.offset = fields["offset"].as_number(*WEIGHT_RANGE)
    for index, unit in enumerate(fields["units"].as_list(0, HIDDEN_UNIT_COUNT)):
        given = unit.as_fields(optional=UNIT_KEYS)
        row = [given[key].as_number(*WEIGHT_RANGE) if key in given else 0.0 for key in UNIT_KEYS]
        output, bias, *weights = np.array(row, np.float32)
        network.outputs[index], network.biases[index] = output, bias
        np.asarray(network.weights)[:, index] = weights


def save_network(network: ValueNetwork, about: dict[str, Any], path: Path) -> None:
    """Write `network` to `path`, one hidden unit a line, with the metadata `about`."""
    rows = np.vstack([network.outputs, network.biases, network.weights]).T.astype(float)
    units = [dict(zip(UNIT_KEYS, row, strict=True)) for row in rows.round(SAVED_DECIMALS).tolist()]
    offset = round(float(network.offset), SAVED_DECIMALS)
    document = {"format": NETWORK_FORMAT, "about": about, "offset": offset, "units": units}
    write_text(path, yaml.safe_dump(document, default_flow_style=None, sort_keys=False, width=250))


def parse_tactic(name: str, value: Any, location: str) -> float:
    """Return `value` as a number in the range of the tactic `name`. `location` prefixes errors."""
    tactic = TACTICS[name]
    try:
        return YamlValue(value, f"{location}: {name}").as_number(tactic.minimum, tactic.maximum)
    except InputError as error:
        raise InputError(f"{error} ({tactic.description})") from error


def read_tactic_entries(section: YamlValue) -> dict[str, YamlValue]:
    """Return the entries of a mapping by tactic, without those of retired tactics."""
    entries = section.as_fields(optional=[*TACTICS, *RETIRED_TACTICS])
    return {name: entry for name, entry in entries.items() if name in TACTICS}


def fill_tactics(tactics: Tactics, numbers: YamlValue) -> None:
    """Set the fields of `tactics` that the mapping `numbers` names."""
    for name, number in read_tactic_entries(numbers).items():
        setattr(tactics, name, parse_tactic(name, number.value, numbers.location))


def fill_pass_model(pass_model: PassModel, rules: RuleList) -> None:
    """Load `rules`. Raise InputError if they use an unknown feature, or are too many."""
    rules = rules.attach_combined(load_retired_features())
    fill_table(pass_model.rules, rules, FEATURE_NAMES)
    pass_model.uses_view_features = not set(rules.columns).isdisjoint(VIEW_FEATURE_NAMES)
    for index, rule in enumerate(rules.rules):
        odds = [rule.odds.get(name, 0.0) for name in PASS_CLASSES]
        kept = min(sum(odds[label] for label in KEPT_CLASSES), 1.0)
        arrived = min(sum(odds[label] for label in ARRIVED_CLASSES), 1.0)
        pass_model.keep_probabilities[index] = kept
        pass_model.arrival_probabilities[index] = arrived
        pass_model.diversion_fractions[index] = odds[PassClass.DIVERTED] / kept if kept else 0.0
