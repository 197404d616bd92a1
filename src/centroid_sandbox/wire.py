"""The only format that crosses the sandbox wall: plain data as tagged JSON, in length-prefixed frames."""

import base64
import decimal
import json
import math
import numbers
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

MAX_DEPTH = 24
DTYPE = re.compile(r"\|b1|\|[iu]1|<[iuf][248]|<c(8|16)|<U[1-9]\d{0,5}")
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class WireError(Exception):
    """The bytes are not a message, or the value cannot become one."""


@dataclass(frozen=True)
class Opaque:
    """Stands in for an object that is not plain data. It equals nothing that a test expects."""

    kind: str
    is_callable: bool = False

    def __repr__(self) -> str:
        return f"<{self.kind} object>"


def encode(value: object) -> bytes:
    return _to_json(_pack(value, MAX_DEPTH)).encode()


def decode(data: bytes) -> Any:
    """Rebuild a value from untrusted bytes, or raise WireError."""
    try:
        return _unpack(json.loads(data.decode()), MAX_DEPTH)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise WireError("the message is malformed") from error


def send(stream: IO[bytes], *messages: bytes) -> None:
    stream.write(b"".join(len(data).to_bytes(8, "big") + data for data in messages))
    stream.flush()


def receive(stream: IO[bytes], limit: float = math.inf) -> Any:
    header = stream.read(8)
    size = int.from_bytes(header, "big")
    if size > limit:
        raise WireError("the message is too large")
    data = stream.read(size)
    if len(header) < 8 or len(data) < size:
        raise EOFError
    return decode(data)


def _pack(value: Any, depth: int) -> Any:
    if depth < 0:
        raise WireError("the value is nested too deeply")
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) is list:  # The commonest kinds first: the checks further down are slow.
        return [_pack(item, depth - 1) for item in value]
    if type(value) is tuple:
        return {"tuple": [_pack(item, depth - 1) for item in value]}
    if type(value) is np.ndarray:
        return _pack_array(value, depth)
    if value is ...:
        return {"ellipsis": 0}
    if isinstance(value, np.generic) and value.dtype.kind in "biu":
        return value.item()
    if isinstance(value, numbers.Real | decimal.Decimal):
        return float(value)
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, bytes | bytearray):
        return {"bytes": base64.b64encode(value).decode()}
    if hasattr(type(value), "__array__"):
        return _pack_array(np.asarray(value), depth)
    if isinstance(value, Mapping):
        return {"dict": [[_pack(key, depth - 1), _pack(item, depth - 1)] for key, item in value.items()]}
    if isinstance(value, Sequence | Set):
        items = [_pack(item, depth - 1) for item in value]
        if isinstance(value, Set):
            return {"set": items}
        return {"tuple": items} if isinstance(value, tuple) else items
    stand_in = value if isinstance(value, Opaque) else Opaque(type(value).__name__, callable(value))
    return {"opaque": [stand_in.kind[:80], stand_in.is_callable]}


def _pack_array(array: np.ndarray, depth: int) -> Any:
    if not DTYPE.fullmatch(array.dtype.str):
        return _pack(array.tolist(), depth - 1)
    return {"array": [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]}


def _unpack(node: Any, depth: int) -> Any:
    if depth < 0:
        raise WireError("the message is nested too deeply")
    if isinstance(node, list):
        return [_unpack(item, depth - 1) for item in node]
    if not isinstance(node, dict):
        return node
    [(tag, body)] = node.items()
    match tag, body:
        case "array", [str(dtype), list(shape), str(data)] if DTYPE.fullmatch(dtype):
            return _unpack_array(dtype, shape, base64.b64decode(data))
        case "dict", list():
            return {_unpack(key, depth - 1): _unpack(item, depth - 1) for key, item in body}
        case "tuple", list():
            return tuple(_unpack(body, depth))
        case "set", list():
            return frozenset(_unpack(body, depth))
        case "bytes", str():
            return base64.b64decode(body)
        case "complex", [float(real), float(imaginary)]:
            return complex(real, imaginary)
        case "opaque", [str(kind), bool(is_callable)]:
            return Opaque(kind[:80], is_callable)
        case "ellipsis", 0:
            return ...
    raise WireError("the message holds an unknown kind of value")


def _unpack_array(dtype: str, shape: list[Any], data: bytes) -> np.ndarray:
    # An empty array of shape (10**9, 0) costs no bytes here and gigabytes wherever it is listed.
    if len(shape) > 8 or math.prod(max(size, 1) for size in shape) > max(len(data), 100_000):
        raise WireError("the array's shape does not fit its data")
    if dtype[1] == "U" and np.frombuffer(data, "<u4").max(initial=0) > 0x10FFFF:
        raise WireError("the array holds characters that do not exist")
    array: np.ndarray = np.frombuffer(data, dtype).reshape(shape)
    return array.copy()
