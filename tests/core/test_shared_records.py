import numpy as np
import pytest

from learning.compiled import compiled
from learning.records import Record, allocate_records, get_dtype
from learning.shared_records import get_shared_record, share_record


class Limits(Record):
    count: int = 3
    speed: float = 1.5


LIMITS = get_dtype(Limits)


@compiled
def read_limits(address):
    limits = get_shared_record(address, LIMITS)
    return limits.count, limits.speed


def test_compiled_code_reads_a_shared_record():
    assert read_limits(share_record(np.asarray(allocate_records(Limits)).tobytes())) == (3, 1.5)


def test_only_equal_contents_share_an_address():
    limits = allocate_records(Limits)
    address = share_record(limits.tobytes())
    assert share_record(allocate_records(Limits).tobytes()) == address
    limits[0].count = 4
    assert share_record(limits.tobytes()) != address
    assert get_shared_record(address, LIMITS).count == 3


def test_python_cannot_write_a_shared_record():
    limits = get_shared_record(share_record(allocate_records(Limits).tobytes()), LIMITS)
    with pytest.raises(ValueError, match="read-only"):
        limits.count = 4
