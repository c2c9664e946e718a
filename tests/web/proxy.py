"""A proxy on this machine, whose connections can be made to go silent without closing."""

import contextlib
import socket
import threading


class Proxy:
    def __init__(self, address):
        host, port = address.split(":")
        self._target = host, int(port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._silenced, self._is_silent = [], set(), False
        threading.Thread(target=self._accept, daemon=True).start()

    def go_silent(self):
        """Every connection so far, and each made before `recover`, is silent for good."""
        self._is_silent = True
        self._silenced.update(self._sockets)

    def recover(self):
        self._is_silent = False

    def close(self):
        for one in [self._listener, *self._sockets]:
            with contextlib.suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(self._target)
                self._sockets += ends
                self._silenced.update(ends if self._is_silent else ())
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._pass_on, args=pair, daemon=True).start()

    def _pass_on(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65_536):
                if source not in self._silenced:
                    sink.sendall(data)
            if source not in self._silenced:
                sink.shutdown(socket.SHUT_WR)
