"""Values cross from the sandbox unchanged, and any other bytes give a value or a clear refusal."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from centroid_kit.compare import difference
from centroid_kit.show import show
from centroid_sandbox import wire
from support.arbitrary_input import mutated, raw


@settings(max_examples=400)
@given(data=st.data(), content=raw)
def test_decoder_on_any_bytes(data, content):
    valid = wire.encode([np.eye(2), np.array(["a"]), {"k": (1, {2})}, b"x", ..., 1j, print, pd.DataFrame({"a": [1]})])
    for message in (content, mutated(data, valid)):
        with contextlib.suppress(wire.WireError):
            value = wire.decode(message)
            assert len(show(value)) < 5000
            assert difference(value, [[123.456, 7]]) is not None


@given(
    arrays.arrays(
        arrays.scalar_dtypes().filter(lambda d: d.kind in "biuf") | st.just("U3"), arrays.array_shapes(min_side=0)
    )
)
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(np.reshape(wire.decode(wire.encode(array)), array.shape), array)


def test_objects_cross_as_their_data_or_not_at_all():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    sent = [pd.DataFrame({"a": [1, 2]}), pd.Series(["x"]), range(2), Agreeable(1), np.str_("s"), iter([1])]
    frame, series, numbers, number, text, other = wire.decode(wire.encode(sent))
    assert (frame.to_dict("list"), series.tolist(), numbers, text) == ({"a": [1, 2]}, ["x"], [0, 1], "s")
    assert number != 2
    assert other == wire.Handle("list_iterator")


def test_several_attachments_keep_their_places():
    table = pd.DataFrame({"a": [1.5, 0.0], "b": [0, 7]})
    first, frame, text, last = wire.decode(wire.encode([b"\0\0x", table, "a\0b", np.arange(3)]))
    assert (first, text, last.tolist()) == (b"\0\0x", "a\0b", [0, 1, 2])
    pd.testing.assert_frame_equal(frame, table)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"[" * 100_000, "malformed"),
        (b'{"array":["<f8",[1000000000,0],[0,0]]}', "shape does not fit"),
        (b'{"array":["|O",[1],[0,8]]}\0' + bytes(8), "unknown kind"),
        (b'[{"bytes":[0,4]},{"bytes":[0,4]}]\0four', "more bytes than it holds"),
        (b'[{"bytes":[4,-9]},{"bytes":[0,4]}]\0four', "more bytes than it holds"),
        (b'{"bytes":[2,4]}\0four', "more bytes than it holds"),
    ],
)
def test_decoder_refuses_bombs(message, cause):
    with pytest.raises(wire.WireError, match=cause):
        wire.decode(message)
