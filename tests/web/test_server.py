import http.client
import json
import mimetypes
import threading

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from examples.web import lobby, table
from queens import GameState
from queens.bots import RandomBot
from tests.helpers import MILLE, laying, play

TWO_PEOPLE = {"rules": "base = mille", "names": ["North", "South"], "kinds": ["person", "person"]}


@pytest.fixture(autouse=True)
def _seat_0_starts(monkeypatch):
    monkeypatch.setattr(table.Game, "new", lambda v: table.Game(GameState.new(v, dealer=1, seed=1)))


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


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("[" * 5_000, "JSON object"),
        ("x" * 9_000, "too long"),
        ({}, "Expected text"),
        (TWO_PEOPLE | {"rules": "base = mille\ndekcs = 3"}, "'decks'"),
        (TWO_PEOPLE | {"names": ["North"]}, "2 seats"),
        (TWO_PEOPLE | {"names": ["North", 5]}, "list of strings"),
        (TWO_PEOPLE | {"names": ["North", "x" * 21]}, "20 characters"),
        (TWO_PEOPLE | {"names": ["North", " north "]}, "same name"),
        (TWO_PEOPLE | {"way": "../secret", "rules": ""}, "no such way"),
        (TWO_PEOPLE | {"kinds": ["club", "club"]}, "a person"),
    ],
    ids=range(10),
)
def test_a_bad_request_for_a_table_is_refused(address, body, why):
    assert why in post(address, body)["why"]


def test_tables_are_capped_and_an_idle_one_gives_way(address, monkeypatch):
    monkeypatch.setattr(lobby, "MAX_TABLES", 2)
    first, _ = post(address, TWO_PEOPLE), post(address, TWO_PEOPLE)
    assert "Every table is in use" in post(address, TWO_PEOPLE)["why"]
    monkeypatch.setattr(lobby, "IDLE_SECONDS", 0)
    assert "tokens" in post(address, TWO_PEOPLE)
    with sit(address, first["tokens"][0]) as socket, pytest.raises(ConnectionClosed, match="4404"):
        socket.recv(timeout=30)


def test_bad_stale_and_out_of_turn_messages_are_refused_and_the_game_goes_on(address):
    tokens = post(address, TWO_PEOPLE)["tokens"]
    with sit(address, tokens[0]) as north, sit(address, tokens[1]) as south:
        assert receive(north, "table")["at"] == receive(south, "table")["at"] == 0
        for noise in ("nonsense", "[]", b"\x00", '{"cards": 5}', '{"cards": [], "press": {}}'):
            north.send(noise)
            assert receive(north, "refused")["why"]
        assert "not your turn" in ask(south, "refused", press="draw")["why"]
        assert "has changed" in ask(north, "refused", press="draw", at=5)["why"]
        assert "not a card" in ask(north, "refused", press="lay", cards=["<b>"])["why"]
        hints = ask(north, "hints")["hints"]
        assert (hints["draw"], hints["lay"]) == (None, "You must draw before you lay or discard.")
        assert ask(north, "table", press="draw")["view"]["hand_sizes"] == [16, 15]
        assert receive(south, "table")["log"] == ["{0} drew a card from the stock."]


def test_an_oversized_message_closes_only_its_socket_and_the_link_resumes(address):
    token = post(address, TWO_PEOPLE)["tokens"][0]
    with sit(address, token) as socket:
        receive(socket, "table")
        before = ask(socket, "table", press="draw")
        socket.send("x" * 10_000)
        with pytest.raises(ConnectionClosed, match="1009"):
            socket.recv(timeout=30)
    with sit(address, token) as again, sit(address, token) as newest:
        after = receive(newest, "table")
        assert (after["view"], after["log"][-1:]) == (before["view"], before["log"])
        with pytest.raises(ConnectionClosed, match="4409"):
            receive(again, "never")


def test_a_thinking_bot_does_not_stall_other_tables(address, monkeypatch):
    thinking, may_finish = threading.Event(), threading.Event()

    class SlowBot:
        def choose(self, view):
            thinking.set()
            may_finish.wait(60)
            return RandomBot(0).choose(view)

    monkeypatch.setitem(table.BOTS, "strong", SlowBot)
    waiting = post(address, TWO_PEOPLE | {"kinds": ["strong", "person"]})["tokens"][1]
    assert thinking.wait(30)
    with (
        sit(address, post(address, TWO_PEOPLE)["tokens"][0]) as other,
        sit(address, waiting) as own,
    ):
        assert receive(other, "table")["at"] == receive(own, "table")["at"] == 0
        assert ask(other, "table", press="draw")["at"] == 1
        may_finish.set()
        assert receive(own, "table")["at"] > 0


@pytest.mark.parametrize(
    ("way", "rules", "sides"),
    [
        ("solo", "", [0, 1, 2]),
        ("solo", "players = 2", [0, 1]),
        ("dame_de_pique", "target = 500", [0, 1, 0, 1]),
        ("dame_de_pique", "# Ours\nBase = mille", [0, 1]),
    ],
)
def test_typed_rules_change_the_way_of_playing_and_a_whole_file_replaces_it(
    address, way, rules, sides
):
    assert post(address, {"way": way, "rules": rules}, "/seats") == {"sides": sides}


def test_scripts_are_served_as_scripts_whatever_the_system_says(request):
    mimetypes.add_type("text/plain", ".js")
    connection = http.client.HTTPConnection(request.getfixturevalue("address"), timeout=30)
    connection.request("GET", "/table.js")
    assert connection.getresponse().headers.get_content_type() == "text/javascript"
    connection.close()


@pytest.mark.parametrize("dealer", [0, 1])
def test_a_scored_round_waits_for_everybody_who_is_there(address, monkeypatch, dealer):
    variant = MILLE.replace(players=3)
    scored = play(laying(variant, "5C", dealer=dealer), "discard 5C")
    monkeypatch.setattr(table.Game, "new", lambda _: table.Game(scored))
    body = {
        "rules": "base = mille\nplayers = 3",
        "names": [*"ABC"],
        "kinds": ["person", "club", "person"],
    }
    first, _, last = post(address, body)["tokens"]
    with sit(address, first) as north:
        with sit(address, last) as south:
            assert receive(north, "table")["at"] == receive(south, "table")["at"] == 0
            news = ask(north, "table", press="deal")
            assert (news["at"], news["ready"], news["waiting"]) == (0, [0], [2])
        assert receive(north, "table")["view"]["round_number"] == 2
