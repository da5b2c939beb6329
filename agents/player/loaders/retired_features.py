"""The definitions of pass features that stored rules and extensions may still read."""

import functools
from pathlib import Path

from learning.rules.combined import CombinedAttribute
from learning.rules.combined_yaml import parse_combined
from learning.yaml_files import read_yaml
from learning.yaml_values import YamlValue

FORMAT = 1


@functools.cache
def load_retired_features() -> tuple[CombinedAttribute, ...]:
    """Return each retired feature as a combined attribute of today's features."""
    path = Path(__file__).with_suffix(".yaml")
    fields = YamlValue(read_yaml(path, FORMAT), str(path)).as_fields(required=["combined"])
    return parse_combined(fields["combined"])
