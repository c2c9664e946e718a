import threading
import time

import pytest

from examples.web.server import make_server


@pytest.fixture
def address():
    """The real server on a free local port, with bots that do not pause."""
    server = make_server(port=0, pace=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    while not server.started:
        assert thread.is_alive()
        time.sleep(0.01)
    yield f"127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    server.should_exit = True
    thread.join()
