"""Spares Python thousands of system calls while it imports a large library.

CPython keeps its frames in blocks of 16 kB, and gives a block back to the system as soon as it is empty. So a loop that
happens to run at the end of one block maps and unmaps the next for each call that it makes.
"""

from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
# A frame this large gets a block of twice the size, whose other half has room for all the calls below it.
FRAME_WORDS = 1 << 15


def with_room_for_frames(function: Callable[[], Result]) -> Result:
    def call() -> Result:
        return function()

    call.__code__ = call.__code__.replace(co_stacksize=FRAME_WORDS)
    return call()
