"""The real server on a local port, and a client for it."""

import contextlib
import http.client
import json
import threading
import time

from websockets.sync.client import connect

from examples.web.server import make_server


@contextlib.contextmanager
def serving(port=0):
    """Gives the server's address. Its bots do not pause."""
    server = make_server(port=port, pace=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    while not server.started:
        assert thread.is_alive()
        time.sleep(0.01)
    try:
        yield f"127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


def post(address, body, path="/tables"):
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("POST", path, body if isinstance(body, str) else json.dumps(body))
    reply = json.load(connection.getresponse())
    connection.close()
    return reply


def sit(address, token):
    return connect(f"ws://{address}/play/{token}", proxy=None)


def receive(socket, kind):
    while (message := json.loads(socket.recv(timeout=30)))["type"] != kind:
        pass
    return message


def ask(socket, kind, **message):
    socket.send(json.dumps({"at": 0, "cards": [], **message}))
    return receive(socket, kind)
