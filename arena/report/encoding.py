"""Compressed data for the report. `assets/decoding.js` is the inverse."""

import base64
import json
import zlib
from typing import Any

import numpy as np

POSITION_STEP = 0.05  # metres
INT16 = np.iinfo(np.int16)


def encode_track(values: np.ndarray, step: float = 1.0) -> dict[str, Any]:
    """Encode numbers by frame, rounded to `step`. They change slowly, so deltas are stored."""
    by_item = values.reshape(len(values), -1).T
    words = np.clip(np.rint(np.nan_to_num(by_item / step)), INT16.min, INT16.max).astype("<i2")
    deltas = np.ascontiguousarray(np.diff(words, prepend=np.int16(0)))
    # Zigzag coding and separate byte planes leave the high bytes almost all zero.
    planes = ((deltas << 1) ^ (deltas >> 15)).view(np.uint8).reshape(-1, 2).T
    return {"frames": len(values), "step": step, "data": _compress_data(planes.tobytes())}


def encode_points(points: np.ndarray, step: float = POSITION_STEP) -> dict[str, Any]:
    """Encode complex `points` by frame: item 2n is the x of point n, and item 2n + 1 its y."""
    return encode_track(np.stack([points.real, points.imag], axis=-1), step)


def encode_json(value: Any) -> str:
    """Return `value` as JSON, deflated and in base64."""
    return _compress_data(json.dumps(value, separators=(",", ":"), allow_nan=False).encode())


def _compress_data(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode("ascii")
