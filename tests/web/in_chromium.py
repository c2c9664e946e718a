"""The table in real Chromium: `make browser`. `make test` does not collect this."""

import contextlib
import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from examples.web import table
from queens import (
    Discard,
    Draw,
    Game,
    GameState,
    LayOff,
    Meld,
    PlayerView,
    TakePile,
    TakeTop,
    formats,
)
from queens.bots import HeuristicBot
from queens.rules import ByRound
from tests.helpers import MILLE, SOLO, laying, position
from tests.web.proxy import Proxy
from tests.web.serving import post

NAMES = ["<img src=x>", "South"]
BLANKS = ["{0}", "{1}"]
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

    def __init__(self, browser, link, width, height=800):
        self.page = browser.new_page(viewport={"width": width, "height": height})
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
            self.page.locator(f"#set{place}").click(force=True)
        else:
            self.page.locator(f'[data-press="{BUTTONS[type(move)]}"]').click(force=True)


def test_two_people_play_a_round_and_neither_is_sent_the_others_cards(
    address, browser, monkeypatch
):
    monkeypatch.setattr(table.Game, "new", lambda variant, new=Game.new: new(variant, seed=5))
    lobby = browser.new_page()
    lobby.goto(f"http://{address}/")
    lobby.select_option("#way", "mille")
    expect(lobby.locator("#seats p")).to_have_count(2)
    for seat, name in enumerate(NAMES):
        lobby.get_by_label(f"Name for seat {seat + 1}").fill(name)
        lobby.get_by_label(f"Who is in seat {seat + 1}").select_option("person")
    lobby.get_by_role("button", name="Open the table").click()
    expect(lobby.locator("#tables a")).to_have_count(2)
    expect(lobby.locator("#tables a").first).to_be_focused()
    links = lobby.locator("#tables a").all_inner_texts()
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
        expect(waiting.locator("#card1")).to_have_attribute("aria-pressed", pressed)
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
            assert message.keys() == {"type", "at", "view", "log", "ready", "waiting"}
            assert formats.from_dict(message["view"], PlayerView) == then.state.view(seat)
            assert set(message["log"]) <= {event.describe(BLANKS) for event in then.events(seat)}
        draws = {
            line for m in news for line in m["log"] if line.startswith(f"{BLANKS[1 - seat]} drew")
        }
        assert draws == {f"{BLANKS[1 - seat]} drew a card from the stock."}


@pytest.fixture
def sit_at(address, browser, monkeypatch):
    """Opens a table at a position, and seats a person at seat 0 against bots."""

    def sit_at(state, size=(1280, 800), through=address):
        starts = iter(
            [state, GameState.new(state.variant, seed=1, dealer=state.variant.players - 1)]
        )
        monkeypatch.setattr(table.Game, "new", lambda _: Game(next(starts)))
        names = ["North", "AS", "South", "West"][: state.variant.players]
        kinds = ["person", *["club"] * (len(names) - 1)]
        body = {"rules": formats.dumps(state.variant), "names": names, "kinds": kinds}
        link = f"http://{through}/table.html#{post(address, body)['tokens'][0]}"
        page = Person(browser, link, *size).page
        expect(page.locator("#hand .card")).to_have_count(len(state.hands[0]))
        return page

    return sit_at


def test_a_silent_connection_is_noticed_and_made_again(address, sit_at):
    with contextlib.closing(Proxy(address)) as proxy:
        page = sit_at(position(MILLE, "5C 6C", stock="7C"), through=proxy.address)
        proxy.go_silent()
        page.keyboard.press("d")
        expect(page.locator("#alarm")).to_contain_text("connection is lost", timeout=15_000)
        expect(page.locator("#notice")).to_contain_text("may not have arrived")
        page.keyboard.press("d")
        expect(page.locator("#notice")).to_contain_text("was not sent")
        proxy.recover()
        expect(page.locator("#alarm")).to_be_hidden(timeout=20_000)
        page.keyboard.press("d")
        expect(page.locator("#hand .card")).to_have_count(3)
        proxy.go_silent()  # This time nobody presses anything.
        expect(page.locator("#alarm")).to_be_visible(timeout=15_000)


def test_the_end_of_a_match_leads_on(sit_at):
    page = sit_at(laying(MILLE.replace(max_rounds=1), "5C"))
    expect(page.locator("#card0")).to_be_focused()
    page.keyboard.press("Space")
    page.keyboard.press("c")
    expect(page.locator("#status")).to_have_text("North won the match")
    expect(page.locator(".buttons button:visible")).to_have_text(["Play again"])
    expect(page.locator("#sheet tr")).to_have_text(
        ["#SideSetsHeldBonusScoreTotalOut", "1North00000North", "AS0-50-5-5"]
    )
    # The card is a card, and the player who is named like one is not.
    assert page.locator("#log .chip").evaluate_all("all => all.map(n => n.dataset.card)") == ["5C"]
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("Round 1: your turn to draw")
    expect(page.locator("#card0")).to_be_focused()
    page.get_by_role("link", name="Lobby").click()
    expect(page.get_by_role("button", name="Open the table")).to_be_visible()


def test_the_table_shows_this_rounds_opening_and_wilds(sit_at):
    rounds = ByRound(opening_points=[50, 90], wild_rank=["2", "9"])
    variant = SOLO.replace(opening_sets=2, rules=[rounds])
    page = sit_at(laying(variant, "7C 7D 7H KC KD KH KS 9C 5D", round_number=2))
    expect(page.get_by_text("To open: 90 points, 2 sets")).to_have_count(variant.players)
    expect(page.locator("#hand .wild")).to_have_attribute("data-card", "9C")


@pytest.mark.parametrize("token", ["", "#unknown", "#a/../b"])
def test_a_link_to_no_table_has_a_way_out(address, browser, token):
    page = Person(browser, f"http://{address}/table.html{token}", 390).page
    expect(page.locator("#alarm")).to_have_text("This link leads to no table.", use_inner_text=True)
    expect(page.get_by_role("link", name="Lobby")).to_be_visible()


IS_IN_SIGHT = """nodes => nodes.map(node => {
    const { left, top } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(left + 6, top + 10));
})"""


@pytest.mark.parametrize("size", [(390, 844), (1280, 800)])
def test_a_huge_hand_hides_nothing_that_is_needed(sit_at, size):
    own = [f"{rank}C {rank}D {rank}H {rank}S" for rank in "3579JKA"]
    known = ["", "4S 4S 6S 6S 8S 8S 10S 10S QH", "", ""]
    variant = SOLO.replace(players=4, decks=3)
    page = sit_at(laying(variant, "", own, hands=[34, 12, 9, 14], known=known), size)
    page.get_by_text("Rules of this table").click()
    page.evaluate("scrollTo(0, 0)")
    page.locator('[data-press="draw"]').click(force=True)
    expect(page.locator("#notice")).to_contain_text("already drawn")
    for needed in (
        "#own .card",
        "#hand .card",
        ".buttons button:visible",
        "#notice",
        "#pile .card",
    ):
        assert set(page.locator(needed).evaluate_all(IS_IN_SIGHT)) == {True}, needed
    assert page.locator("#seats").bounding_box()["height"] < 70
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_double_click_is_one_press_and_a_wild_waits_for_its_set(sit_at):
    sets = ["5C 5D 5H", "7C 7D 7H", "KC KD KH"]
    page = sit_at(position(MILLE, "9C 2C", sets, stock="3D"))
    page.locator('[data-press="draw"]').dblclick(force=True, delay=100)
    expect(page.locator("#hand .card")).to_have_count(3)
    expect(page.locator("#notice")).to_be_empty()
    page.locator('#hand [data-card="2C"]').click()
    page.keyboard.press("l")
    expect(page.locator("#notice")).to_contain_text("Which set")
    page.locator("#set2").click()
    expect(page.locator("#set2 .card")).to_have_count(4)


def test_the_lobby_loses_nothing(address, browser):
    page = browser.new_page()
    page.goto(f"http://{address}/")
    page.get_by_label("Name for seat 4").fill("West")
    page.locator("#rules").fill("target = 500")
    page.select_option("#way", "mille")
    expect(page.locator("#seats p")).to_have_count(2)
    page.select_option("#way", "dame_de_pique")
    expect(page.get_by_label("Name for seat 4")).to_have_value("West")
    page.get_by_role("button", name="Open the table").dblclick(delay=100)
    expect(page.get_by_role("link", name="Play")).to_have_count(1)
    page.reload()
    expect(page.locator("#rules")).to_have_value("target = 500")
    expect(page.get_by_label("Name for seat 4")).to_have_value("West")
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#rules")).to_contain_text("500 points or more")
    expect(page.locator("#rules")).to_contain_text("while a joker is on top")
