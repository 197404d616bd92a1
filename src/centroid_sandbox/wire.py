"""The only format that crosses the sandbox wall: plain data as tagged JSON, in length-prefixed frames.

The contents of arrays and bytes are attached after the JSON and a zero byte. The JSON says where each lies.
"""

import datetime
import decimal
import json
import math
import numbers
import re
import sys
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
from numpy import random

MAX_DEPTH = 24
END_OF_JSON = b"\0"
DTYPE = re.compile(r"\|b1|\|[iu]1|<[iuf][248]|<c(8|16)|<U[1-9]\d{0,5}|<[mM]8\[(ns|us|ms|s|D)\]")
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class WireError(Exception):
    """The bytes are not a message, or the value cannot become one."""


@dataclass(frozen=True)
class Handle:
    """Stands for an object that stays on its own side of the wall. With the number 0, it leads nowhere."""

    kind: str
    number: int = 0
    is_callable: bool = False
    ancestors: tuple[str, ...] = ()  # of an exception class

    def __repr__(self) -> str:
        return f"<{self.kind} object>"


Hold = Callable[[Any], Handle]  # keeps an object that is not plain data
Resolve = Callable[[Handle], Any]


def _let_go(value: Any) -> Handle:
    return value if isinstance(value, Handle) else Handle(type(value).__name__, 0, callable(value))


def encode(value: object, hold: Hold = _let_go, inward: bool = False) -> bytes:
    """Only on the way `inward` does a random generator cross as its state."""
    packer = _Packer(hold, inward)
    text = _to_json(packer.pack(value, MAX_DEPTH)).encode()
    return b"".join([text, END_OF_JSON, *packer.attachments]) if packer.attachments else text


def decode(data: bytes, resolve: Resolve | None = None, inward: bool = False) -> Any:
    """Rebuild a value from untrusted bytes, or raise WireError. Without `resolve`, a handle stays one."""
    text, _, attached = data.partition(END_OF_JSON)
    unpacker = _Unpacker(resolve or (lambda handle: handle), inward, _Attachments(attached))
    try:
        return unpacker.unpack(json.loads(text.decode()), MAX_DEPTH)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError, NotImplementedError) as error:
        raise WireError("the message is malformed") from error


def send(stream: IO[bytes], *messages: bytes) -> None:
    stream.write(b"".join(len(data).to_bytes(8, "big") + data for data in messages))
    stream.flush()


def receive(stream: IO[bytes], limit: float = math.inf) -> bytes:
    header = stream.read(8)
    size = int.from_bytes(header, "big")
    if size > limit:
        raise WireError("the message is too large")
    data = stream.read(size)
    if len(header) < 8 or len(data) < size:
        raise EOFError
    return data


@dataclass
class _Packer:
    hold: Hold
    inward: bool
    attachments: list[bytes] = field(default_factory=list)
    attached_size: int = 0

    def pack(self, value: Any, depth: int) -> Any:
        if depth < 0:
            raise WireError("the value is nested too deeply")
        if value is None or isinstance(value, str | int | float):
            return value
        if type(value) is list:  # The commonest kinds first: the checks further down are slow.
            return [self.pack(item, depth - 1) for item in value]
        if type(value) is tuple:
            return {"tuple": [self.pack(item, depth - 1) for item in value]}
        if type(value) is np.ndarray:
            return self._array(value, depth)
        return self._rarer(value, depth)

    def _rarer(self, value: Any, depth: int) -> Any:
        # Not for any other value, as another thread may be halfway through importing it.
        is_of_pandas = any(kind.__module__.startswith("pandas") for kind in type(value).__mro__)
        pandas = sys.modules.get("pandas") if is_of_pandas else None
        if value is ...:
            return {"ellipsis": 0}
        if isinstance(value, np.generic) and value.dtype.kind in "biu":
            return value.item()
        if isinstance(value, numbers.Real | decimal.Decimal) and not isinstance(value, np.timedelta64):
            return float(value)
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if isinstance(value, bytes | bytearray):
            return {"bytes": self._attach(bytes(value))}
        if pandas and (value is pandas.NA or value is pandas.NaT):
            return math.nan
        if isinstance(value, datetime.date):
            return {"date": value.isoformat()}
        if pandas and isinstance(value, pandas.DataFrame):
            columns = [self._array(column.to_numpy(), depth) for _, column in value.items()]
            return {"frame": [self._labels(value.index, depth), self._labels(value.columns, depth), columns]}
        if pandas and isinstance(value, pandas.Series):
            name = self.pack(value.name, depth - 1)
            return {"series": [self._labels(value.index, depth), name, self._array(value.to_numpy(), depth)]}
        if self.inward and isinstance(value, random.Generator):
            return {"generator": self.pack(value.bit_generator.state, depth - 1)}
        if self.inward and isinstance(value, random.RandomState):
            return {"random_state": self.pack(value.get_state(legacy=False), depth - 1)}
        if hasattr(type(value), "__array__") and not hasattr(type(value), "_stands_for"):
            return self._array(np.asarray(value), depth)
        if isinstance(value, Mapping):
            return {"dict": [[self.pack(key, depth - 1), self.pack(item, depth - 1)] for key, item in value.items()]}
        if isinstance(value, Set):
            return {"set": self.pack(list(value), depth)}
        if isinstance(value, Sequence):
            return self.pack(tuple(value) if isinstance(value, tuple) else list(value), depth)
        handle = self.hold(value)
        return {"handle": [handle.kind[:80], handle.number, handle.is_callable, handle.ancestors]}

    def _array(self, array: np.ndarray, depth: int) -> Any:
        if not DTYPE.fullmatch(array.dtype.str):
            return self.pack(array.tolist(), depth - 1)
        return {"array": [array.dtype.str, array.shape, self._attach(array.tobytes())]}

    def _attach(self, data: bytes) -> list[int]:
        """Gives the start and the size."""
        self.attachments.append(data)
        self.attached_size += len(data)
        return [self.attached_size - len(data), len(data)]

    def _labels(self, index: Any, depth: int) -> Any:
        """A label that is not plain data, such as an interval, crosses as its text."""

        def plain(label: Any) -> Any:
            if isinstance(label, tuple):
                return tuple(map(plain, label))
            return label if label is None or isinstance(label, str | numbers.Real | datetime.date) else str(label)

        return self.pack([list(map(plain, index.names)), list(map(plain, index))], depth - 1)


class _Attachments:
    def __init__(self, data: bytes) -> None:
        self._data, self._unread = data, len(data)

    def read(self, start: int, size: int) -> bytes:
        """A message that named the same bytes many times could fill the reader's memory."""
        if not (0 <= size <= self._unread and 0 <= start <= len(self._data) - size):
            raise WireError("the message names more bytes than it holds")
        self._unread -= size
        return self._data[start : start + size]


@dataclass
class _Unpacker:
    resolve: Resolve
    inward: bool
    attachments: _Attachments

    def unpack(self, node: Any, depth: int) -> Any:
        if depth < 0:
            raise WireError("the message is nested too deeply")
        if isinstance(node, list):
            return [self.unpack(item, depth - 1) for item in node]
        if not isinstance(node, dict):
            return node
        [(tag, body)] = node.items()
        match tag, body:
            case "array", [str(dtype), list(shape), [int(start), int(size)]] if DTYPE.fullmatch(dtype):
                return _array(dtype, shape, self.attachments.read(start, size))
            case "dict", list():
                return {self.unpack(key, depth - 1): self.unpack(item, depth - 1) for key, item in body}
            case "tuple", list():
                return tuple(self.unpack(body, depth))
            case "set", list():
                return frozenset(self.unpack(body, depth))
            case "bytes", [int(start), int(size)]:
                return self.attachments.read(start, size)
            case "complex", [float(real), float(imaginary)]:
                return complex(real, imaginary)
            case "date", str():
                return datetime.datetime.fromisoformat(body) if "T" in body else datetime.date.fromisoformat(body)
            case "frame", [_, _, list()]:
                return _frame(*self._without_handles(body, depth))
            case "series", [_, _, _]:
                return _series(*self._without_handles(body, depth))
            case "handle", [str(kind), int(number), bool(is_callable), list(ancestors)]:
                return self.resolve(Handle(kind[:80], number, is_callable, names_in(ancestors)))
            case "ellipsis", 0:
                return ...
            case "generator" | "random_state", _ if self.inward:  # NumPy trusts a state, so no student may send one.
                return _generator(tag, self.unpack(body, depth - 1))
        raise WireError("the message holds an unknown kind of value")

    def _without_handles(self, body: list[Any], depth: int) -> Any:
        """pandas would try its own attributes on whatever is in a table."""
        return _Unpacker(repr, self.inward, self.attachments).unpack(body, depth)


def names_in(items: list[Any]) -> tuple[str, ...]:
    return tuple(item[:120] for item in items[:12] if isinstance(item, str))


def _array(dtype: str, shape: list[Any], data: bytes) -> np.ndarray:
    # An empty array of shape (10**9, 0) costs no bytes here and gigabytes wherever it is listed.
    if len(shape) > 8 or math.prod(max(size, 1) for size in shape) > max(len(data), 100_000):
        raise WireError("the array's shape does not fit its data")
    if dtype[1] == "U" and np.frombuffer(data, "<u4").max(initial=0) > 0x10FFFF:
        raise WireError("the array holds characters that do not exist")
    array: np.ndarray = np.frombuffer(data, dtype).reshape(shape)
    return array.copy()


def _index(packed: Any) -> Any:
    import pandas as pd

    match packed:
        case [[name], list(labels)]:
            hash((name, *labels))
            return pd.Index(labels, name=name, tupleize_cols=False)
        case [list(names), list(labels)] if all(type(label) is tuple and len(label) == len(names) for label in labels):
            hash((*names, *labels))
            return pd.MultiIndex.from_tuples(labels, names=names)
    raise WireError("the table's labels are malformed")


def _series(index: Any, name: Any, values: Any) -> Any:
    import pandas as pd

    return pd.Series(_column(values, len(labels := _index(index))), index=labels, name=name)


def _frame(index: Any, labels: Any, columns: list[Any]) -> Any:
    import pandas as pd

    rows = _index(index)
    frame = pd.DataFrame({n: _column(column, len(rows)) for n, column in enumerate(columns)}, index=range(len(rows)))
    return frame.set_axis(rows).set_axis(_index(labels), axis=1)


def _column(values: Any, length: int) -> Any:
    """pandas would repeat a single value down a whole column, which costs the sender no bytes."""
    if not isinstance(values, list | np.ndarray) or getattr(values, "ndim", 1) != 1 or len(values) != length:
        raise WireError("the table's column does not fit its labels")
    return values


def _generator(tag: str, state: dict[str, Any]) -> Any:
    bits = getattr(random, state["bit_generator"])()
    if tag == "generator":
        bits.state = state
        return random.Generator(bits)
    legacy = random.RandomState(bits)
    legacy.set_state(state)
    return legacy
