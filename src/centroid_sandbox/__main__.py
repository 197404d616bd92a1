"""Starts the warm server."""

import gc

from centroid_sandbox.stack import with_room_for_frames


def start() -> None:
    gc.disable()  # until the libraries are in: they make little garbage, and collecting takes a tenth of their time
    from centroid_sandbox.server import main

    main()


with_room_for_frames(start)
