"""No worker process outlives the command that started it, even one that was killed."""

import multiprocessing
import os
import signal
import threading


def end_with_the_parent() -> None:
    def wait_and_end() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait_and_end, daemon=True).start()
