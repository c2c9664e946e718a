"""Work for the server's workers, in a module that they can import."""

import contextlib
import os
import socket

from queens.bots import RandomBot


class SlowBot:
    """Thinks for as long as the test keeps its connection open."""

    def __init__(self, gate):
        self.gate = gate

    def choose(self, view):
        with contextlib.suppress(OSError), socket.create_connection(self.gate, 60) as waiting:
            waiting.recv(1)
        return RandomBot(0).choose(view)


def die_once(marker):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return "done"
