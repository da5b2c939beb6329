import re

import pytest

from learning.errors import InputError
from learning.yaml_values import YamlValue


def test_valid_values_are_converted():
    document = {"grid": [[1, "1e-3"], ["010", 2]], "count": 4.0, "on": True, "role": "Winger"}
    fields = YamlValue(document, "t.yaml").as_fields(["grid"], ["count", "on", "role", "unused"])
    assert fields["grid"].as_array((2, 2), 0, 10) == [[1, 0.001], [10, 2]]
    assert fields["count"].as_integer(1, 11) == 4
    assert fields["on"].as_boolean() is True
    assert fields["role"].as_choice({"winger": 7}) == 7


@pytest.mark.parametrize(
    ("value", "convert", "message"),
    [
        ({}, lambda item: item.as_fields(["x"]), "key: 'x' is missing"),
        ({"dept": 1}, lambda item: item.as_fields(["depth"]), "did you mean 'depth'?"),
        ({1.5: 1}, YamlValue.as_mapping, "expected a name (in quotes, if need be), not 1.5"),
        ([1], lambda item: item.as_list(2, 2), "expected a list of 2, not of 1"),
        ([1, 2], lambda item: item.as_list(0, 1), "expected a list of at most 1, not of 2"),
        ([[1], [9]], lambda item: item.as_array((2, 1), 0, 1), "key[2][1]: expected a number"),
        (1.5, YamlValue.as_integer, "key: expected an integer, not 1.5"),
        ("maybe", YamlValue.as_boolean, "key: expected true or false, not 'maybe'"),
        ("wing", lambda item: item.as_choice({"winger": 7}), "did you mean 'winger'?"),
    ],
)
def test_an_error_names_the_location_and_the_cause(value, convert, message):
    with pytest.raises(InputError, match=re.escape(message)):
        convert(YamlValue({"key": value}, "t.yaml").as_mapping()["key"])
