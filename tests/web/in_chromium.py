"""Two people play a round in real Chromium: `make browser`. `make test` does not collect this."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from examples.web import table
from queens import Discard, Draw, Game, LayOff, Meld, PlayerView, TakePile, TakeTop, formats, render
from queens.bots import HeuristicBot

NAMES = ["<img src=x>", "South"]
BUTTONS = {Draw: "draw", TakeTop: "take", TakePile: "pile", Meld: "lay", LayOff: "lay"}


@pytest.fixture
def browser():
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    assert path, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


class Person:
    """A browser window, with every message that the server sent it."""

    def __init__(self, browser, link, width):
        self.page = browser.new_page(viewport={"width": width, "height": 800})
        self.received, self.errors = [], []
        self.page.on("pageerror", self.errors.append)
        self.page.on("websocket", lambda socket: socket.on("framereceived", self.receive))
        self.page.goto(link)

    def receive(self, frame):
        self.received.append(json.loads(frame))

    def wait_for(self, game, seat):
        events = game.events(seat)
        expect(self.page.locator("#log p")).to_have_count(len(events))

    def play(self, move, view):
        cards = getattr(move, "cards", None) or ([move.card] if hasattr(move, "card") else [])
        for card in cards:
            unselected = self.page.locator(
                f'#hand [data-card="{card}"][aria-pressed="false"]'
            ).first
            unselected.click(position={"x": 8, "y": 30})
        if isinstance(move, Discard):
            self.page.keyboard.press("c")
        elif isinstance(move, LayOff) and view.variant.is_wild(move.card):
            place = [one.rank for one in view.sets[view.seat]].index(move.onto)
            self.page.locator(f"#set{place}").click()
        else:
            self.page.locator(f'[data-press="{BUTTONS[type(move)]}"]').click()


def test_two_people_play_a_round_and_neither_is_sent_the_others_cards(
    address, browser, monkeypatch
):
    monkeypatch.setattr(table.Game, "new", lambda variant, new=Game.new: new(variant, seed=5))
    lobby = browser.new_page()
    lobby.goto(f"http://{address}/")
    lobby.select_option("#preset", "mille")
    expect(lobby.locator("#seats p")).to_have_count(2)
    for seat, name in enumerate(NAMES):
        lobby.get_by_label(f"Name for seat {seat + 1}").fill(name)
        lobby.get_by_label(f"Who is in seat {seat + 1}").select_option("person")
    lobby.get_by_role("button", name="Open the table").click()
    expect(lobby.locator("#links a")).to_have_count(2)
    links = lobby.locator("#links a").all_inner_texts()
    people = [Person(browser, links[0], 1280), Person(browser, links[1], 375)]

    # The test plays the same match alongside, so it knows every hidden card.
    games, bot = [Game.new(formats.parse_house_rules("base = mille"))], HeuristicBot(0)
    waiting = people[games[0].state.dealer].page
    expect(waiting.locator('[data-press="draw"]')).to_have_attribute(
        "title", "It is not your turn."
    )
    waiting.keyboard.press("d")
    expect(waiting.locator("#notice")).to_have_text("It is not your turn.")
    waiting.keyboard.press("ArrowRight")
    for pressed in ("true", "false"):
        waiting.keyboard.press("Space")
        expect(waiting.locator("#card0")).to_have_attribute("aria-pressed", pressed)
    while not (game := games[-1]).state.rounds:
        seat = game.state.to_move
        if len(games) == 10:
            people[seat].page.reload()
        people[seat].wait_for(game, seat)
        move = bot.choose(game.state.view(seat))
        people[seat].play(move, game.state.view(seat))
        games.append(game.apply(move))

    for seat, person in enumerate(people):
        person.wait_for(game, seat)
        expect(person.page.locator("#sheet")).to_contain_text(NAMES[0])
        assert (person.errors, person.page.locator("img").count()) == ([], 0)
        assert person.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert {m["type"] for m in person.received} <= {"welcome", "table", "hints", "refused"}
        news = [message for message in person.received if message["type"] == "table"]
        assert len(news) > len(games) / 2
        for message in news:
            then = games[message["at"]]
            assert message.keys() == {"type", "at", "view", "log", "sheet"}
            assert formats.from_dict(message["view"], PlayerView) == then.state.view(seat)
            assert message["sheet"] == render.score_sheet(then.state, names=NAMES)
            assert set(message["log"]) <= {event.describe(NAMES) for event in then.events(seat)}
        draws = {
            line for m in news for line in m["log"] if line.startswith(f"{NAMES[1 - seat]} drew")
        }
        assert draws == {f"{NAMES[1 - seat]} drew a card from the stock."}
