import contextlib
import http.client
import mimetypes
from socket import create_server

import pytest
from websockets.exceptions import ConnectionClosed

from examples.web import lobby, table
from queens import GameState
from tests.helpers import MILLE, PARTNERSHIP, laying, play, position
from tests.web.jobs import SlowBot
from tests.web.serving import ask, post, receive, serving, sit

TWO_PEOPLE = {"rules": "base = mille", "names": ["North", "South"], "kinds": ["person", "person"]}


@pytest.fixture(autouse=True)
def _seat_0_starts(monkeypatch):
    monkeypatch.setattr(table.Game, "new", lambda v: table.Game(GameState.new(v, dealer=1, seed=1)))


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
        (TWO_PEOPLE | {"names": ["North", "No\u200drth\xa0"]}, "same name"),
        (TWO_PEOPLE | {"names": ["North", "\u200b"]}, "needs a name"),
        (TWO_PEOPLE | {"names": ["North", "\u202eSouth"]}, "U+202E"),
        (TWO_PEOPLE | {"names": ["North", "\ud800"]}, "U+D800"),
        (TWO_PEOPLE | {"form": {"rules": {"\ud800": 5}}}, "rules."),
        (TWO_PEOPLE | {"form": [5]}, "no option"),
    ],
    ids=range(16),
)
def test_a_bad_request_for_a_table_is_refused(address, body, why):
    assert why in post(address, body)["why"]


@pytest.mark.parametrize(
    "name", ["Van\xa0Dyke", "👩\u200d👩\u200d👧" * 20, "e\u0301" * 20], ids=range(3)
)
def test_a_name_is_as_long_as_it_looks(address, name):
    assert "tokens" in post(address, TWO_PEOPLE | {"names": ["North", name]})


def test_tables_are_capped_and_an_idle_one_gives_way(monkeypatch):
    with serving() as address:
        monkeypatch.setattr(lobby, "MAX_TABLES", 2)
        first, _ = post(address, TWO_PEOPLE), post(address, TWO_PEOPLE)
        assert "Every table is in use" in post(address, TWO_PEOPLE)["why"]
        monkeypatch.setattr(lobby, "IDLE_SECONDS", 0)
        tokens = post(address, TWO_PEOPLE)["tokens"] + first["tokens"]
        assert post(address, {"tokens": tokens}, "/ended") == {"ended": first["tokens"]}
        with (
            sit(address, first["tokens"][0]) as socket,
            pytest.raises(ConnectionClosed, match="4404"),
        ):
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
        assert hints["draw"] == {"ends_round": False}
        assert hints["lay"] == {"why": "You must draw before you lay or discard."}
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


def test_thinking_bots_stall_no_other_table(address, monkeypatch):
    with create_server(("127.0.0.1", 0)) as gate, contextlib.ExitStack() as thinking:
        gate.settimeout(30)
        monkeypatch.setitem(table.BOTS, "strong", lambda: SlowBot(gate.getsockname()))
        for _ in range(8):
            slow = post(address, TWO_PEOPLE | {"kinds": ["strong", "person"]})["tokens"][1]
            thinking.enter_context(gate.accept()[0])
        quick = post(address, TWO_PEOPLE | {"kinds": ["club", "person"]})["tokens"][1]
        with sit(address, quick) as other, sit(address, slow) as own:
            while receive(other, "table")["view"]["to_move"] == 0:
                pass
            assert ask(other, "hints")["hints"]["draw"] == {"ends_round": False}
            assert receive(own, "table")["at"] == 0
            gate.close()
            thinking.close()
            assert receive(own, "table")["at"] > 0


def test_scripts_are_served_as_scripts_whatever_the_system_says():
    mimetypes.add_type("text/plain", ".js")
    with serving() as address:
        connection = http.client.HTTPConnection(address, timeout=30)
        connection.request("GET", "/table.js")
        assert connection.getresponse().headers.get_content_type() == "text/javascript"
        connection.close()


@pytest.mark.parametrize("dealer", [0, 1])
def test_a_scored_round_waits_for_every_person_until_the_absent_are_left_out(
    address, monkeypatch, dealer
):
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
        assert receive(north, "table")["absent"] == {"2": "not here yet"}
        with sit(address, last) as south:
            receive(south, "table")
            for button in ("deal", "go_on"):
                update = ask(north, "table", press=button)
                assert (update["at"], update["ready"], update["waiting"]) == (0, [0], [2])
        update = receive(north, "table")
        assert (update["at"], update["absent"]) == (0, {"2": "has left"})
        update = ask(north, "table", press="go_on")
        assert (update["view"]["round_number"], update["missed"]) == (2, False)
        with sit(address, last) as south:
            update = receive(south, "table")
            assert (update["last_result"]["round_number"], update["missed"]) == (1, True)


def test_a_pile_that_is_only_tried_goes_back_and_an_emptied_hand_shows_no_foot(
    address, monkeypatch
):
    variant = MILLE.replace(foot_size=2)
    state = position(variant, "9C 9D", pile="9H", feet=["QS QH", "KC KD"])
    monkeypatch.setattr(table.Game, "new", lambda _: table.Game(state))
    first, second = post(address, TWO_PEOPLE)["tokens"]
    with sit(address, first) as north, sit(address, second) as south:
        before, _ = receive(north, "table"), receive(south, "table")
        assert "not trying" in ask(north, "refused", press="back")["why"]
        update = ask(north, "table", press="pile")
        assert (update["view"]["hand"], update["view"]["pile"], update["log"]) == ([], [], [])
        assert ask(north, "hints")["hints"]["confirm"] == {"ends_round": False}
        for button in ("back", "confirm"):
            assert "not your turn" in ask(south, "refused", press=button)["why"]
        assert ask(north, "table", press="back")["view"] == before["view"]
        ask(north, "table", press="pile")
        assert ask(north, "table", press="confirm")["view"]["hand"] == ["QH", "QS"]
        assert receive(south, "table")["at"] == 1


@pytest.mark.parametrize("button", ["pile", "pile_click"])
def test_a_wild_is_not_spent_unless_it_is_selected(address, monkeypatch, button):
    variant = PARTNERSHIP.replace(players=2, teams=None, take_top="never")
    state = position(variant, "9C 2C 5D", ["KC KD KH"], pile="9H")
    monkeypatch.setattr(table.Game, "new", lambda _: table.Game(state))
    with sit(address, post(address, TWO_PEOPLE)["tokens"][0]) as north:
        for cards in ([], ["5D"]):
            assert "select 9C and 2C" in ask(north, "refused", press=button, cards=cards)["why"]
        assert ask(north, "table", press=button, cards=["9C", "2C"])["view"]["hand"] == ["5D"]
