"""JSON in and out, with the size of the parsed result bounded before it is built."""

import json
from typing import Any, NoReturn

import numpy as np
import orjson

from samestory.errors import InputError

MAX_DEPTH = 64
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{},"'))
_SLICE_BYTES = 1 << 20


def decode_json(body: bytes | bytearray, max_values: int) -> Any:
    _check_structure(body, max_values)
    try:
        # The standard parser, because it accepts lone surrogates, which feeds cut mid-character do send.
        return json.loads(body.decode("utf-8-sig"), parse_constant=_refuse_constant)
    except UnicodeDecodeError as error:
        cause = f"the body is not UTF-8 (byte {error.start:,})"
    except json.JSONDecodeError as error:
        cause = f"the body is not JSON: {error.msg} (line {error.lineno}, column {error.colno})"
    except ValueError:
        cause = "the body has a number with too many digits"
    raise InputError("invalid_json", cause)


def encode_json(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:  # an integer past 64 bits, or a lone surrogate
        return json.dumps(value, allow_nan=False, default=vars).encode()


def _refuse_constant(name: str) -> NoReturn:
    raise InputError("invalid_json", f"the body is not JSON: {name} is not a JSON value")


def _check_structure(body: bytes | bytearray, max_values: int) -> None:
    """Counts brackets and commas outside strings, a slice at a time to bound the memory."""
    if len(body) <= min(max_values, _SLICE_BYTES) and body.count(b"[") + body.count(b"{") <= MAX_DEPTH:
        return
    depth = values = 0
    in_string, carried = False, b""
    for start in range(0, len(body), _SLICE_BYTES):
        part = (carried + body[start : start + _SLICE_BYTES]).replace(b"\\\\", b"").replace(b'\\"', b"")
        carried = b"\\" * part.endswith(b"\\")
        marks = np.frombuffer(part.translate(None, _NOT_STRUCTURE), dtype=np.uint8)
        is_quote = marks == ord('"')
        inside = np.logical_xor.accumulate(is_quote) ^ in_string
        in_string = bool(inside[-1]) if len(inside) else in_string
        marks = marks[~inside & ~is_quote]
        opens, commas = (marks == ord("[")) | (marks == ord("{")), marks == ord(",")
        depths = depth + (2 * opens.astype(np.int32) - 1 + commas).cumsum()
        depth = int(depths[-1]) if len(depths) else depth
        values += int(opens.sum() + commas.sum())
        if depths.max(initial=0) > MAX_DEPTH:
            raise InputError("invalid_json", f"the body is nested deeper than the limit of {MAX_DEPTH}")
        if values > max_values:
            raise InputError(
                "invalid_json", f"the body has more than the limit of {max_values:,} JSON values"
            )
