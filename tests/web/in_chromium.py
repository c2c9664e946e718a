"""The table in real Chromium: `make browser`. `make test` does not collect this."""

import contextlib
import io
import re

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from examples.web import table
from queens import Game, GameState, PlayerView, formats, tables
from queens.bots import HeuristicBot
from queens.rules import BooksToGoOut, ByRound, WinBy
from tests.gallery import TABLES
from tests.helpers import MILLE, PARTNERSHIP, SOLO, laying, position
from tests.web.browsing import Person, Windows, launched
from tests.web.nginx import behind_nginx
from tests.web.proxy import Proxy
from tests.web.serving import ask, post, receive, serving, sit

NAMES = ["<img src=x>", "South"]
BLANKS = ["{0}", "{1}"]
NEWS = {
    *("type", "at", "view", "standing", "log", "tried", "spent", "barred"),
    *("sheet", "ready", "waiting", "absent", "last_result", "missed"),
}
CANASTA = tables.canasta(2)
PHONE = (390, 844)


@pytest.fixture(scope="module")
def all_windows():
    with launched() as browser:
        yield Windows(browser)


@pytest.fixture
def windows(all_windows):
    yield all_windows
    all_windows.take_back()


def test_two_people_play_a_round_and_neither_is_sent_the_others_cards(
    address, windows, monkeypatch
):
    monkeypatch.setattr(table.Game, "new", lambda variant, new=Game.new: new(variant, seed=5))
    lobby = windows.open(f"http://{address}/")
    lobby.select_option("#way", "mille")
    expect(lobby.locator("#seats p")).to_have_count(2)
    for seat, name in enumerate(NAMES):
        lobby.get_by_label(f"Name for seat {seat + 1}").fill(name)
        lobby.get_by_label(f"Who is in seat {seat + 1}").select_option("person")
    lobby.get_by_role("button", name="Open the table").click()
    expect(lobby.locator("#tables a")).to_have_count(2)
    expect(lobby.locator("#tables a").first).to_be_focused()
    links = lobby.locator("#tables a").all_inner_texts()
    people = [Person(windows, links[0], (1280, 800)), Person(windows, links[1], (375, 800))]

    # The test plays the same match alongside, so it knows every hidden card.
    games, bot = [Game.new(formats.parse_house_rules("base = mille"))], HeuristicBot(0)
    waiting = people[games[0].state.dealer].page
    expect(waiting.locator('button[data-press="draw"]')).to_have_attribute(
        "title", "It is not your turn."
    )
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
        kinds = {"welcome", "rules", "table", "hints", "refused", "presence"}
        assert {message["type"] for message in person.received} <= kinds
        updates = [message for message in person.received if message["type"] == "table"]
        assert len(updates) > len(games) / 2
        for message in updates:
            then = games[message["at"]]
            assert message.keys() == NEWS
            # The one lay that a seat tries here is confirmed as the next move.
            shown = games[message["at"] + message["tried"]].state.view(seat)
            assert formats.from_dict(message["view"], PlayerView) == shown
            assert set(message["log"]) <= {event.describe(BLANKS) for event in then.events(seat)}
        draws = {
            line
            for m in updates
            for line in m["log"]
            if line.startswith(f"{BLANKS[1 - seat]} drew")
        }
        assert draws == {f"{BLANKS[1 - seat]} drew a card from the stock."}


@pytest.fixture
def open_at(address, monkeypatch):
    """Opens a table at a position, and gives its tokens. Bots take the seats after the people."""

    def open_at(state, people, names=("North", "AS", "South", "West")):
        starts = iter(
            [state, GameState.new(state.variant, seed=1, dealer=state.variant.players - 1)]
        )
        monkeypatch.setattr(table.Game, "new", lambda _: Game(next(starts)))
        names = names[: state.variant.players]
        kinds = ["person"] * people + ["club"] * (len(names) - people)
        body = {"rules": formats.dumps(state.variant), "names": names, "kinds": kinds}
        return post(address, body)["tokens"]

    return open_at


@pytest.fixture
def join(address, windows):
    def join(token, size=(1280, 800), through=address):
        page = windows.open(f"http://{through}/table.html#{token}", size)
        expect(page.locator("#felt[data-state]")).to_be_visible()
        return page

    return join


@pytest.fixture
def sit_at(open_at, join):
    """Seats a person at seat 0 against bots."""
    return lambda state, *size, **through: join(open_at(state, people=1)[0], *size, **through)


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def select(page, cards):
    for card in cards.split():
        page.locator(f'#hand [data-card="{card}"][aria-pressed="false"]').first.press("Space")


def lay(page, cards):
    left = page.locator("#hand .card").count() - len(cards.split())
    select(page, cards)
    page.keyboard.press("l")
    expect(page.locator("#hand .card")).to_have_count(left)


def is_whole(locator):
    """Whether the element is inside the window, and nothing cuts it off."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    return locator.evaluate("node => node.scrollHeight <= node.clientHeight + 1")


def test_a_refusal_is_whole_and_in_words_and_a_seat_with_no_move_sees_why(sit_at):
    variant = MILLE.replace(decks=3, rules=[BooksToGoOut(clean=2, dirty=2, wild=1)])
    page = sit_at(laying(variant, "5C 5D 5H 9S"), (320, 700))
    select(page, "5C 5D 5H")
    page.keyboard.press("l")
    books = "Your side needs five sets of seven (two clean, two dirty and one wild) to go out."
    expect(page.locator("#notice")).to_contain_text(f"could not end your turn. {books}")
    assert is_whole(page.locator("#notice"))

    page = sit_at(laying(variant, "5C"), PHONE)
    expect(page.locator("#status")).to_have_text("Round 1: the house rules leave you no move")
    expect(page.locator("#barred")).to_contain_text(books)
    assert is_whole(page.locator("#barred"))
    page.get_by_role("button", name="Pass").click()
    expect(page.locator("#log")).to_contain_text("North had no move and passed.")
    expect(page.locator("#pass")).to_be_hidden()


def test_an_opening_is_tried_and_taken_back_and_the_others_are_sent_nothing(address, open_at, join):
    state = laying(CANASTA, "5C 5D 5H 9S 9D KC KD KH AC AD AH")
    tokens = open_at(state, people=2)
    with sit(address, tokens[1]) as other:
        receive(other, "table")
        page = join(tokens[0])
        tip = page.locator("#own-tip")
        expect(tip).to_have_text("To open: 50 points")
        lay(page, "KC KD KH")
        expect(tip).to_have_text("To open: 20 more points")
        page.keyboard.press("f")
        expect(page.locator("#notice")).to_have_text("Lay 20 more points before you discard.")
        lay(page, "5C 5D 5H")
        expect(tip).to_have_text("To open: 5 more points")
        page.keyboard.press("b")
        expect(tip).to_have_text("To open: 20 more points")
        expect(page.locator("#hand .drawn")).to_have_count(0)
        page.reload()
        expect(tip).to_have_text("To open: 20 more points")
        lay(page, "AC AD AH")
        expect(page.locator("#tried-so-far")).to_have_text("Enough to open.")
        expect(tip).to_have_text("To go out: 2 books")
        select(page, "9S")
        page.keyboard.press("c")
        expect(page.locator("#trying")).to_be_hidden()
        assert receive(other, "table")["log"] == [
            "{0} melded KC KD KH.",
            "{0} melded AC AD AH.",
            "{0} discarded 9S.",
        ]


def test_an_opening_of_sets_counts_sets_and_no_points(sit_at):
    hand = "5C 5D 5H 7C 7D 7H KC KD KH JK JK JK 9S 8D"
    page = sit_at(laying(TABLES["dame_de_pique"], hand))
    for cards, left in [("5C 5D 5H", "2 more sets"), ("7C 7D 7H", "1 more set")]:
        lay(page, cards)
        expect(page.locator("#own-tip")).to_have_text(f"To open: {left}")
    expect(page.locator("#trying")).not_to_contain_text("point")
    lay(page, "KC KD KH")
    expect(page.locator("#barred")).to_be_empty()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("#log")).to_contain_text("North melded K")


@pytest.mark.parametrize(
    ("bottom", "top", "mark", "why"),
    [
        ("2D", "8S", "frozen", r"^The pile is frozen\. .* two natural eights\.$"),
        ("3H", "3S", "stopped", "^Nothing can be taken from the pile while 3♠. is on top"),
    ],
)
def test_a_frozen_or_stopped_pile_is_marked_and_its_cause_stays_in_sight(
    sit_at, bottom, top, mark, why
):
    others = " ".join(rank + suit for rank in "4679JQ" for suit in "CDHS")
    state = position(CANASTA, "5C 8D 9C", ["AC AD AH"], pile=f"{bottom} {others} {top}")
    page = sit_at(state, PHONE)
    expect(page.locator("#pile-mark")).to_have_text(mark)
    expect(page.locator("#barred")).to_have_text(re.compile(why))
    expect(page.locator("#pile .card").nth(1)).not_to_be_in_viewport()
    for end in (bottom, top):
        assert is_whole(page.locator(f'#pile [data-card="{end}"]'))
    page.keyboard.press("p")
    expect(page.locator("#notice")).to_have_text(re.compile(why))


def test_a_button_that_would_end_the_round_says_so(sit_at):
    warning = re.compile("ends the round")
    page = sit_at(position(CANASTA, "5C 9D", ["AC AD AH"], pile="8S", rest="pile"))
    expect(page.locator("#moves button").first).to_have_accessible_name("Draw ends the round")
    expect(page.locator("#stock")).to_have_attribute("title", warning)

    page = sit_at(laying(MILLE, "KS 5C", ["KC KD KH"]))
    expect(page.locator("#pile-mark")).to_be_empty()
    select(page, "KS")
    expect(page.locator('[data-press="discard"]')).to_have_attribute("aria-disabled", "false")
    expect(page.get_by_role("button", name=warning)).to_have_count(0)
    page.keyboard.press("l")
    select(page, "5C")
    expect(page.locator('[data-press="discard"]')).to_have_accessible_name(warning)


def test_the_books_that_each_side_lacks_are_counted_down(sit_at):
    sets = ["9C 9C 9D 9D 9H 9H", "KC KC KD KD KH KH"]
    page = sit_at(laying(CANASTA, "9S KS 4C 5C", sets, other_sets=[["AC AD AH"]]))
    expect(page.locator("#sides .tip")).to_have_text("To go out: 2 books")
    expect(page.locator("#to-go-out")).to_have_text("Going out still takes two books.")
    lay(page, "9S")
    expect(page.locator("#to-go-out")).to_have_text("Going out still takes one book.")
    lay(page, "KS")
    expect(page.locator("#to-go-out")).to_be_empty()


@pytest.mark.parametrize(
    ("variant", "ending", "note"),
    [
        (TABLES["queens_with_blocking"], "North & South won the match", "First to the target: "),
        (PARTNERSHIP.with_rules(WinBy(200)), "Round 1 is over", "Win by: "),
        (PARTNERSHIP.with_rules(WinBy(5)), "AS & West won the match", ""),
    ],
)
def test_a_rule_that_overrules_the_scores_is_named(sit_at, variant, ending, note):
    sets = {"sets": ["KC KD KH"], "other_sets": [["QS QS QH"]]}
    page = sit_at(laying(variant, "5C", scores=[1480, 1405], **sets))
    select(page, "5C")
    page.keyboard.press("c")
    expect(page.locator("#status")).to_have_text(ending)
    expect(page.locator("#result small")).to_have_text([re.compile(f"^{note}")] if note else [])


def test_a_red_three_of_a_side_that_has_not_opened_is_one_line(sit_at):
    page = sit_at(position(CANASTA, "5C", aside=["3H", "3D 3D 3H"], pile="8S", rest="pile"))
    page.keyboard.press("d")
    lines = page.locator("#result .lines").first.locator("span")
    expect(lines).to_have_text(["laid aside −100", "cards held −5"])
    expect(page.locator("#result")).to_contain_text("count against a side that has not opened")


@pytest.mark.parametrize(
    ("sets", "cards", "key", "laid"),
    [
        (["AC AD AH"], "8C 8D 8H", "p", 7),
        ([], "8C 8D KC KD KH", "p", 6),
        (["8C 8D 8H", "AC AD AH"], "KC", "p", 7),
        ([], "8C 8D 8H KC KD KH 2C", "l", 7),
    ],
)
def test_a_selection_does_what_a_player_means_by_it(sit_at, sets, cards, key, laid):
    phase = "draw" if key == "p" else "play"
    state = position(CANASTA, "8C 8D 8H KC KD KH 2C 4C 5C", sets, pile="6C 8S", phase=phase)
    page = sit_at(state)
    select(page, cards)
    page.keyboard.press(key)
    expect(page.locator("#own .card")).to_have_count(laid)
    expect(page.locator("#notice")).to_be_empty()


def test_discard_makes_the_tried_lays_that_have_emptied_the_hand(sit_at):
    page = sit_at(laying(MILLE, "5C 5D 5H"))
    lay(page, "5C 5D 5H")
    expect(page.locator("#confirm")).to_have_accessible_name("Confirm ends the round")
    page.keyboard.press("c")
    expect(page.locator("#result")).to_contain_text("North went out")


def test_a_card_that_is_played_leaves_no_twin_selected(sit_at):
    variant = MILLE.replace(decks=4, foot_size=2)
    page = sit_at(position(variant, "9C 9C 9D", ["KC KD KH"], pile="9C 9H", feet=["9C 5D", 2]))
    # An equal card comes with the pile, and then with the foot.
    for cards, key, laid in [("9C 9D", "p", 3), ("9C 9C", "l", 5)]:
        select(page, cards)
        page.keyboard.press(key)
        expect(page.locator("#set0 [data-card^='9']")).to_have_count(laid)
        expect(page.locator('#hand [aria-pressed="false"]')).to_have_count(2)


def test_books_feet_and_cards_aside_are_shown_and_a_closed_set_takes_no_click(sit_at):
    sets = ["9C 9C 9D 9D 9H 2C", "KC KC KD KD KH KH KS", "KC KD KH"]
    state = laying(tables.hand_and_foot(2), "KS 5C 2D", sets, feet=[13, 0], aside=["3H 3H", "3D"])
    page = sit_at(state)
    expect(page.locator("#seats small")).to_contain_text(["foot 13", "in foot"])
    expect(page.locator(".aside")).to_have_text([re.compile("3♦.×1"), re.compile("3♥.×2")])
    expect(page.locator("#own button")).to_have_count(2)
    select(page, "KS")
    page.locator("#set2").click()
    expect(page.locator("#set2 .card")).to_have_count(4)
    select(page, "2D")
    page.locator("#set0").click()
    expect(page.locator("#own .stack")).to_have_text(["9×7dirtyclosed", "K×7cleanclosed"])


def test_a_refusal_goes_when_the_turn_comes(address, open_at, join):
    state = position(MILLE, "", hands=["5C 9D", "KC 4S"], stock="7C 3H 8C", to_move=1)
    tokens = open_at(state, people=2)
    page = join(tokens[0])
    page.keyboard.press("d")
    expect(page.locator("#notice")).to_have_text("It is not your turn.")
    with sit(address, tokens[1]) as other:
        receive(other, "table")
        ask(other, "table", press="draw")
        expect(page.locator("#log p")).to_have_count(2)
        assert page.locator("#notice").text_content() == "It is not your turn."
        ask(other, "table", at=1, press="discard", cards=["4S"])
    expect(page.locator("#status")).to_have_text("Round 1: your turn to draw")
    assert page.locator("#notice").text_content() == ""


def test_somebody_who_leaves_at_the_end_is_waited_for_and_misses_no_result(open_at, join):
    tokens = open_at(laying(MILLE.replace(max_rounds=1), "5C"), people=2)
    north = join(tokens[0])
    expect(north.locator(".absent")).to_have_text("not here yet")
    other = join(tokens[1])
    north.locator("#card0").click()
    north.keyboard.press("c")
    north.get_by_role("button", name="Play again").click()
    expect(north.locator("#deal")).to_have_text("Waiting for AS")
    expect(north.locator("#go-on")).to_be_hidden()
    other.reload()
    expect(other.locator("#status")).to_have_text("North won the match")
    expect(other.locator("#result")).to_contain_text("North went out")
    other.get_by_role("link", name="Lobby").click()
    expect(north.locator(".absent")).to_have_text("has left")
    north.get_by_role("button", name="Go on without AS").click()
    expect(north.locator("#status")).to_have_text("Round 1: your turn to draw")
    north.get_by_role("button", name="Last result").click()
    expect(north.locator("#last-title")).to_have_text("North won the match")
    north.keyboard.press("d")  # This must not draw.
    north.keyboard.press("Escape")
    expect(north.locator("#recall")).to_be_focused()
    north.keyboard.press("c")
    expect(north.locator("#notice")).to_have_text("You must draw before you lay or discard.")
    other = join(tokens[1])
    expect(other.locator("#last-title")).to_have_text("While you were away: North won the match")
    other.keyboard.press("Enter")
    expect(other.locator("#card0")).to_be_focused()
    other.reload()
    expect(other.locator("#last-title")).to_have_text("North won the match")
    expect(other.locator("#last")).to_be_hidden()


def test_a_click_outlasts_the_others_moves_and_a_selection_outlasts_the_draw(
    address, open_at, join
):
    state = position(MILLE, "", hands=["5C 5C 9D", "KC KD 4S"], stock="7C 3H 8C", to_move=1)
    tokens = open_at(state, people=2)
    page = join(tokens[0])
    with sit(address, tokens[1]) as other:
        receive(other, "table")
        for at, (button, cards) in enumerate([("draw", []), ("discard", ["4S"])]):
            page.locator(f"#card{at + 1}").hover(position={"x": 8, "y": 30})
            page.mouse.down()
            ask(other, "table", at=at, press=button, cards=cards)
            expect(page.locator("#log p")).to_have_count(at + 2)
            page.mouse.up()
    page.locator("#stock").click(force=True)
    expect(page.locator("#hand .card")).to_have_count(4)
    expect(page.locator("#hand .drawn")).to_have_count(1)
    selected = page.locator('#hand [aria-pressed="true"]')
    assert selected.evaluate_all("all => all.map(n => n.dataset.card)") == ["5C", "9D"]


def test_a_press_waits_for_the_one_before_it(sit_at):
    page = sit_at(position(MILLE, "5C 9D", stock="KC 7C 8C"))
    # All in one task, so that no answer can come between them.
    page.evaluate("""() => ['#stock', '#card0', '[data-press="discard"]']
        .forEach(one => document.querySelector(one).click())""")
    expect(page.locator("#log")).to_contain_text("North discarded 5")


@pytest.mark.parametrize("size", [(390, 844), (1366, 650)])
def test_a_second_press_does_not_skip_the_result(sit_at, size):
    page = sit_at(laying(MILLE.replace(max_rounds=1), "5C"), size)
    places = [middle_of(one) for one in page.locator("[data-press]:visible, #card0").all()]
    page.keyboard.press("Space")
    page.locator('[data-press="discard"]').press("Enter")
    expect(page.locator("#status")).to_have_text("North won the match")
    page.evaluate("""() => {
        window.presses = 0;
        document.getElementById("next").onclick = () => presses++;
    }""")
    for key in ("Enter", "Space", "c", "d", "l", "p", "t"):
        page.keyboard.press(key)
    for place in places:
        page.mouse.click(*place)
    assert page.evaluate("presses") == 0
    expect(page.locator("#status")).to_have_text("North won the match")


def test_focus_stays_where_it_is_and_the_arrows_scroll_the_pile(sit_at):
    pile = " ".join(rank + suit for rank in "468JQA" for suit in "CDHSCDHS")
    state = position(PARTNERSHIP, "5C 5D 5H 9C 9D 7S", ["KC KD KH"], pile=f"{pile} 9H")
    page = sit_at(state, (1366, 650))
    end = page.evaluate("document.getElementById('pile').scrollLeft")
    page.locator("#pile").press("ArrowLeft")
    expect(page.locator("#pile")).not_to_have_js_property("scrollLeft", end)
    page.keyboard.press("p")
    expect(page.locator("#pile-size")).to_have_text("Pile: 0")
    expect(page.locator("#pile")).to_be_focused()
    for five in page.locator('#hand [data-card^="5"]').all():
        five.press("Space")
    page.locator("#set1").press("l")
    expect(page.locator("#own button")).to_have_count(3)
    expect(page.locator(":focus .card").first).to_have_attribute("data-card", "KC")


def test_the_ring_of_whatever_has_the_focus_is_in_sight(sit_at):
    page = sit_at(position(MILLE, "5C 9D", ["KC KD KH"], pile="4C 6D"), (1000, 600))
    page.locator("#hand .card").first.press("Space")
    for target in ("#card0", "#card1", "#set0", "#pile", "#sides", "#log"):
        page.locator(target).focus()
        pixels = imread(io.BytesIO(page.locator(target).screenshot(animations="disabled")))
        height, width, _ = pixels.shape
        edges = [(1, width // 2), (-2, width // 2), (height // 2, 1), (height // 2, -2)]
        # The ring is blue, and nothing else there is.
        assert all(pixels[edge][2] > pixels[edge][0] + 0.3 for edge in edges), target


def test_a_table_that_the_server_has_lost_says_so_and_can_be_removed(windows):
    with serving() as address:
        lobby = windows.open(f"http://{address}/")
        expect(lobby.locator("#seats p")).to_have_count(4)
        lobby.get_by_role("button", name="Open the table").click()
        link = lobby.get_by_role("link", name="Play").get_attribute("href")
        page = windows.open(link)
        expect(page.locator("#status")).to_contain_text("Round 1")
    with serving(int(address.split(":")[1])):
        expect(page.locator("#alarm")).to_contain_text("This table has ended")
        expect(page.locator("#status")).to_have_text("Not connected")
        lobby.reload()
        expect(lobby.locator("#tables")).to_contain_text("This table has ended.")
        lobby.get_by_role("button", name="Remove").click()
        expect(lobby.locator("#tables")).to_be_empty()


def test_a_silent_connection_is_made_again_unless_another_window_has_the_seat(
    address, open_at, join
):
    [token, _] = open_at(position(MILLE, "5C 6C", stock="7C"), people=1)
    with contextlib.closing(Proxy(address)) as proxy:
        page = join(token, through=proxy.address)
        proxy.go_silent()
        page.keyboard.press("d")
        expect(page.locator("#alarm")).to_contain_text("connection is lost")
        expect(page.locator("#notice")).to_contain_text("may not have arrived")
        proxy.recover()
        expect(page.locator("#alarm")).to_be_hidden()
        page.keyboard.press("d")
        expect(page.locator("#hand .card")).to_have_count(3)
        proxy.go_silent()  # This time nobody presses anything.
        newer = join(token)
        proxy.recover()
        expect(page.locator("#alarm")).to_contain_text("open in another window")
        page.keyboard.press("d")
        expect(page.locator("#notice")).to_contain_text("was not sent")
        expect(newer.locator("#alarm")).to_be_hidden()
        expect(page.get_by_role("button", name="Play here")).to_be_visible()


def test_a_table_is_opened_and_played_behind_nginx(address, windows, tmp_path, monkeypatch):
    monkeypatch.setattr(table.Game, "new", lambda v: Game(GameState.new(v, seed=1, dealer=3)))
    with behind_nginx(address, tmp_path) as lobby:
        page = windows.open(lobby)
        page.select_option("#way", "hand_and_foot")
        page.get_by_role("button", name="Open the table").click()
        with page.expect_websocket() as socket:
            page.get_by_role("link", name="Play").click()
        page.locator("#stock").click()
        expect(page.locator("#hand .card")).to_have_count(15)
        assert page.url.startswith(f"{lobby}table.html#")
        assert socket.value.url.startswith(lobby.replace("https", "wss") + "play/")
        token = page.url.partition("#")[2]
        page.get_by_role("link", name="Lobby").click()
        expect(page.locator("#tables h2")).to_have_text("hand and foot")
    assert token not in (tmp_path / "access.log").read_text()


def test_the_end_of_a_match_leads_on(sit_at):
    page = sit_at(laying(MILLE.replace(max_rounds=1), "5C"))
    expect(page.locator("#card0")).to_be_focused()
    page.keyboard.press("Space")
    page.keyboard.press("c")
    expect(page.locator("#status")).to_have_text("North won the match")
    expect(page.locator(".buttons button:visible")).to_have_text(["Play again"])
    expect(page.locator("#sheet tr")).to_have_text(
        ["Round 1: North went outScoreTotal", "North00", "no points", "AS−5−5", "cards held −5"]
    )
    # The card is a card, and the player who is named like one is not.
    assert page.locator("#log .chip").evaluate_all("all => all.map(n => n.dataset.card)") == ["5C"]
    page.keyboard.press("a")
    expect(page.locator("#status")).to_have_text("Round 1: your turn to draw")
    expect(page.locator("#card0")).to_be_focused()
    expect(page.locator("#sheet")).to_be_empty()
    page.get_by_role("link", name="Lobby").click()
    expect(page.get_by_role("button", name="Open the table")).to_be_visible()


def test_the_result_explains_each_doubling_and_breaks_no_name_on_a_phone(open_at, join):
    sets = ["5C 5C 5D 5D 5H 5H 5S 5S", "KC KD KH"]
    state = laying(MILLE.replace(players=4, teams=2), "9C", sets)
    names = ["Bartholomew", "Wilhelmina", "Maximiliana", "Christopher"]
    page = join(open_at(state, people=1, names=names)[0], PHONE)
    select(page, "9C")
    page.keyboard.press("c")
    expect(page.locator("#result .lines").first).to_have_text("sets +220")
    expect(page.locator("#result small")).to_contain_text(["rank counts ×2", "no wild count ×2"])
    assert is_whole(page.locator("#result"))
    lines_of_each_word = """cell => [...cell.textContent.matchAll(/\\S+/g)].map(word => {
        const range = new Range();
        range.setStart(cell.firstChild, word.index);
        range.setEnd(cell.firstChild, word.index + word[0].length);
        return range.getClientRects().length;
    })"""
    for name in names[:2]:
        for cell in page.locator(".sheet td", has_text=name).all():
            assert cell.evaluate(lines_of_each_word) == [1, 1, 1]


def test_the_table_and_its_rules_follow_the_round(sit_at):
    rounds = ByRound(opening_points=[50, 90], wild_rank=["4", "9"])
    variant = SOLO.replace(opening_sets=2, rules=[rounds])
    page = sit_at(laying(variant, "4S", ["QS QD QH", "KC KD KH"]))
    wilds = page.locator("#rules p", has_text="are wild")
    expect(wilds).to_have_text([re.compile("^Fours are wild")])
    select(page, "4S")
    page.keyboard.press("c")
    page.get_by_role("button", name="Next round").click()
    expect(page.locator(".wilds")).to_have_text("Wild: 9")
    expect(page.locator("#own-tip")).to_have_text("To open: 90 points, 2 sets")
    expect(wilds).to_have_text([re.compile("^Nines are wild")])
    expect(page.locator("#rules")).to_contain_text("Round by round")


@pytest.mark.parametrize("token", ["", "#unknown", "#a/../b"])
def test_a_link_to_no_table_has_a_way_out(address, windows, token):
    page = windows.open(f"http://{address}/table.html{token}", PHONE)
    expect(page.locator("#alarm")).to_have_text("This link leads to no table.", use_inner_text=True)
    expect(page.get_by_role("link", name="Lobby")).to_be_visible()


PARTS_IN_SIGHT = """nodes => new Promise(resolve => {
    const observer = new IntersectionObserver(seen => resolve(seen.map(s => s.intersectionRatio)));
    nodes.forEach(node => observer.observe(node));
})"""
IS_IN_SIGHT = """nodes => nodes.map(node => {
    const { left, top } = node.getBoundingClientRect();
    const target = node.closest("[data-press]") ?? node;
    return target.contains(document.elementFromPoint(left + 6, top + 10));
})"""


@pytest.mark.parametrize("size", [PHONE, (1280, 800)])
def test_twenty_sets_and_forty_cards_hide_nothing_that_is_needed(sit_at, size):
    ranks = ["4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    own = [
        " ".join(rank + suit for suit in suits) for rank in ranks for suits in ("CCDDHHS", "CDS")
    ]
    known = ["", "4S 4S 6S 6S 8S 8S 10S 10S QH", "", ""]
    fields = {"hands": [40, 12, 9, 14], "known": known, "aside": ["3D 3H", ""]}
    page = sit_at(laying(tables.hand_and_foot(4), "", own, **fields), size)
    expect(page.locator("#own .stack")).to_have_count(20)
    page.get_by_text("Rules of this table").click()
    page.evaluate("scrollTo(0, 0)")
    page.locator('button[data-press="draw"]').click(force=True)
    expect(page.locator("#notice")).to_contain_text("already drawn")
    for needed in (
        "#own .stack",
        "#hand .card",
        ".buttons button:visible",
        "#notice",
        "#pile .card",
    ):
        assert set(page.locator(needed).evaluate_all(IS_IN_SIGHT)) == {True}, needed
    assert page.locator("#seats").bounding_box()["height"] < 75
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_small_window_shows_the_sets_the_hand_the_buttons_and_a_refusal(sit_at):
    own, theirs = ([f"{rank}C {rank}D {rank}H" for rank in ranks] for ranks in ("456KA", "789JQA"))
    fields = {"other_sets": [theirs], "hands": [16, 12, 9, 14], "feet": [13, 13, 0, 13]}
    page = sit_at(laying(tables.hand_and_foot(4), "", own, pile="4S 5S 6S 7S 8S " * 5, **fields))
    page.keyboard.press("d")
    expect(page.locator("#notice")).to_contain_text("already drawn")
    needed = page.locator(".sets .fan, #hand .card, #moves button:visible, #pile :last-child[role]")
    assert needed.count() == 11 + 16 + 4 + 1
    for width, height in [(1366, 650), (1000, 550), (844, 390), (375, 667)]:
        page.set_viewport_size({"width": width, "height": height})
        assert is_whole(page.locator("#notice"))
        expect(needed.first).to_be_in_viewport(ratio=0.99)  # The pile follows a frame later.
        assert min(needed.evaluate_all(PARTS_IN_SIGHT)) > 0.99, (width, height)
    for width, height in [(375, 550), (320, 400), (700, 280)]:
        page.set_viewport_size({"width": width, "height": height})
        assert is_whole(page.locator("#notice"))


def test_a_double_click_is_one_press_and_a_wild_waits_for_its_set(sit_at):
    sets = ["5C 5D 5H", "7C 7D 7H", "KC KD KH"]
    page = sit_at(position(MILLE, "9C 2C", sets, stock="3D"))
    page.locator('button[data-press="draw"]').dblclick(force=True, delay=100)
    expect(page.locator("#hand .card")).to_have_count(3)
    expect(page.locator("#notice")).to_be_empty()
    page.locator('#hand [data-card="2C"]').click()
    page.keyboard.press("l")
    expect(page.locator("#notice")).to_contain_text("Which set")
    for _ in range(2):
        page.locator('#hand [data-card="2C"]').press("Space")
        expect(page.locator("#notice")).to_be_empty()
    page.locator("#set2").click()
    expect(page.locator("#set2 .card")).to_have_count(4)


@pytest.fixture
def page(address, windows):
    """The lobby."""
    page = windows.open(f"http://{address}/")
    expect(page.locator("#seats p")).to_have_count(4)
    return page


def test_the_lobby_loses_nothing_and_typed_lines_stay_with_their_way(page):
    page.get_by_label("Name for seat 4").fill("West")
    page.select_option("#way", "dame_de_pique")
    page.locator("#rules").fill("target = 500")
    page.select_option("#way", "mille")
    expect(page.locator("#seats p")).to_have_count(2)
    expect(page.locator("#rules")).to_be_empty()
    expect(page.locator("#printed h3").first).to_have_text("Queens: mille")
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


def test_a_way_that_is_chosen_after_a_file_was_pasted_is_the_way_played(page):
    page.locator("#rules").fill("base = mille")
    expect(page.locator("#way")).to_have_value("pasted")
    expect(page.locator("#seats p")).to_have_count(2)
    page.select_option("#way", "solo")
    expect(page.locator("#seats p")).to_have_count(3)
    page.get_by_role("button", name="Open the table").click()
    expect(page.locator("#tables h2")).to_have_text("solo")
    page.select_option("#way", "pasted")
    expect(page.locator("#rules")).to_have_value("base = mille")


def paste(page, text):
    """Replace the typed lines by way of the clipboard."""
    page.evaluate(
        """text => document.addEventListener("copy", event => {
            event.clipboardData.setData("text/plain", text);
            event.preventDefault();
        }, {once: true})""",
        text,
    )
    for keys in ("ControlOrMeta+a", "ControlOrMeta+c", "ControlOrMeta+v"):
        page.locator("#rules").press(keys)


def test_a_pasted_file_is_not_overruled_by_earlier_changes_and_loses_none(page):
    printed, target = page.locator("#printed"), page.locator('[name="target"]')
    page.locator('[name="decks"]').fill("4")
    paste(page, "base = mille\ntaget = 700")
    expect(page.locator("#notice")).to_contain_text("Did you mean 'target'?")
    page.locator('[name="hand_size"]').fill("9")
    page.locator("#rules").fill("base = mille\ntarget = 700")
    expect(printed).to_contain_text(re.compile("Use 2 decks.*Deal 9 cards.*700 points", re.S))
    expect(page.locator("#cautions")).to_have_text("The form overrules the file on: hand size.")
    target.fill("900")
    paste(page, "base = solo\ntarget = 800")
    expect(target).to_have_value("800")
    expect(page.locator("#earlier")).to_contain_text("(decks, hand size, target) are not applied")
    page.get_by_role("button", name="Apply them").click()
    expect(printed).to_contain_text(re.compile("Use 4 decks.*Deal 9 cards.*900 points", re.S))


def test_each_tab_keeps_its_draft_and_no_live_table_is_dropped(page, address):
    other = page.context.new_page()
    other.goto(f"http://{address}/")
    page.select_option("#way", "mille")
    other.select_option("#way", "solo")
    page.reload()
    expect(page.locator("#way")).to_have_value("mille")
    for count in range(1, 12):
        page.get_by_role("button", name="Open the table").press("Enter")
        expect(page.get_by_role("link", name="Play")).to_have_count(count)
    expect(other.get_by_role("link", name="Play")).to_have_count(11)
    other.close()


@pytest.mark.parametrize("path", ["options", "preview"])
def test_the_lobby_recovers_from_a_failed_request(page, path):
    page.route(f"**/{path}", lambda route: route.abort())
    page.reload()
    expect(page.locator("#notice")).to_have_text("The server does not answer.")
    expect(page.locator("#printed")).to_be_empty()
    page.unroute(f"**/{path}")
    expect(page.locator("#seats p")).to_have_count(4)
    expect(page.locator("#notice")).to_be_empty()


def test_open_shows_that_it_waits_and_its_notices_go_with_their_cause(page):
    notice, button, held = page.locator("#notice"), page.locator("#open"), []
    page.get_by_label("Name for seat 2").fill("Player 1")
    button.press("Enter")
    expect(notice).to_contain_text("Two seats have the same name")
    page.get_by_label("Name for seat 2").fill("East")
    expect(notice).to_be_empty()

    page.route("**/tables", lambda route: held.append(route), times=1)
    with page.expect_request("**/tables"):
        button.press("Enter")
    expect(button).to_have_text("Opening…")
    page.route("**/preview", lambda route: route.abort())
    held[0].abort()
    expect(notice).to_have_text("The server does not answer.")
    expect(button).to_have_text("Open the table")
    page.unroute("**/preview")
    expect(notice).to_be_empty()


def test_an_overruled_option_and_a_table_with_no_way_out_are_refused_at_the_field(page):
    points, closing = (page.locator(f'[name="{n}"]') for n in ("opening_points", "close_sets_at"))
    page.select_option("#way", "canasta")
    overruled = re.compile(r"“opening by score” overrules it\. Change that rule, or drop it\.$")
    expect(points).to_have_accessible_name(overruled)
    points.fill("30")
    expect(points).to_have_attribute("aria-invalid", "true")
    page.get_by_text("House rules to tick").click()
    page.locator('[name="rules.opening_by_score"]').uncheck()
    expect(points).not_to_have_accessible_name(overruled)

    page.get_by_text("More options").click()
    closing.fill("5")
    expect(closing).to_have_accessible_name(re.compile("Nobody could ever go out"))
    page.locator("#open").click()
    expect(page.locator("#open")).to_have_text("Open the table")
    expect(page.locator("#tables")).to_be_empty()


def test_each_use_of_a_rule_has_its_own_fields(page):
    first, second = (page.locator(f'[name="rules.held_penalty{n}.points"]') for n in ("", "_2"))
    uses = '[rules.held_penalty]\npoints = 11\n[rules.held_penalty_2]\ncards = "QS"\npoints = 22'
    page.locator("#rules").fill(f"base = mille\n{uses}")
    page.get_by_text("House rules to tick").click()
    expect(first).to_have_value("11")
    expect(second).to_have_value("22")
    second.fill("-1")
    expect(second).to_have_attribute("aria-invalid", "true")
    second.fill("33")
    expect(page.locator("#printed")).to_contain_text(re.compile("11 points.*33 points", re.S))
    page.locator('[name="rules.held_penalty"]').uncheck()
    expect(page.locator("#printed")).not_to_contain_text("11 points")
    expect(page.locator('[name="rules.held_penalty_2.cards"]')).to_have_value("QS")
    page.select_option("#way", "solo")
    expect(second).to_have_count(0)


def test_rules_that_fail_in_a_later_round_are_refused_in_plain_words(page):
    notice, hands = page.locator("#notice"), page.locator('[name="rules.by_round.hand_size"]')
    page.select_option("#way", "bank")
    page.get_by_text("House rules to tick").click()
    page.locator('[name="rules.by_round"]').check()
    expect(page.get_by_text("the value for round 1, 2 and so on")).to_be_visible()
    expect(hands).to_have_accessible_name(re.compile("Numbers from 2 to 50, with spaces between"))
    hands.fill("9 1")
    expect(notice).to_have_text(re.compile("^Hand size must be .* from 2 to 50, not 1"))
    hands.fill("9 45")
    expect(notice).to_have_text(re.compile("^In round 2: [^_']*the deck has 162[^_']*$"))
    hands.fill("")
    page.locator('[name="rules.by_round.opening_points"]').fill("0 50")
    expect(notice).to_have_text(re.compile("^In round 2: .*Banked jokers"))
    expect(page.locator("#printed h3")).to_have_text("These rules cannot be played")


def test_the_caution_about_decks_counts_the_feet_and_is_in_sight_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.select_option("#way", "hand_and_foot")
    page.locator('[name="decks"]').fill("2")
    page.locator('[name="hand_size"]').fill("11")
    page.get_by_role("button", name="Open the table").click()
    expect(page.get_by_role("link", name="Play")).to_be_focused()
    expect(page.locator("#cautions")).to_contain_text("Round 1 deals 96 of the 108 cards")
    assert is_whole(page.locator("#cautions"))


def test_a_slow_reply_does_not_undo_a_later_choice(page):
    held = []
    page.route("**/preview", lambda route: held.append(route), times=1)
    page.locator("#rules").fill("base = mille")
    page.select_option("#way", "solo")
    expect(page.locator("#seats p")).to_have_count(3)
    with page.expect_event("requestfinished", lambda request: request == held[0].request):
        held[0].continue_()
    page.get_by_role("button", name="Open the table").click()
    expect(page.locator("#tables h2")).to_have_text("solo")
    expect(page.locator("#printed h3").first).to_have_text("Queens: solo")


def test_a_gallery_table_for_other_players_keeps_its_name_and_shows_its_note(page):
    name, note = "queens with blocking, with changes", "a deck for every two players"
    page.select_option("#way", "queens_with_blocking")
    page.locator('[name="players"]').fill("3")
    expect(page.locator("#cautions")).to_contain_text("This table is for 4 players.")
    expect(page.locator("#note")).to_contain_text(note)
    page.get_by_role("button", name="Open the table").click()
    expect(page.locator("#tables h2")).to_have_text(name)
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#rules h3").first).to_have_text(f"Queens: {name}")
    expect(page.locator("#rules")).to_contain_text(note)


def test_rules_are_ticked_and_a_field_at_fault_is_marked_even_with_no_storage(page, request):
    request.addfinalizer(page.close)
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 'no' }})")
    page.reload()
    page.select_option("#way", "canasta")
    expect(page.locator("#printed")).to_contain_text("is frozen")
    page.get_by_text("House rules to tick").click()
    page.get_by_label("frozen pile").uncheck()
    page.locator('[name="rules.aside_bonus"]').uncheck()
    expect(page.get_by_label("against unopened")).to_be_hidden()
    page.get_by_label("win by").check()
    page.get_by_label("margin").fill("0")
    expect(page.locator('[aria-invalid="true"]')).to_have_attribute("name", "rules.win_by.margin")
    page.get_by_label("margin").fill("275")
    expect(page.locator("#printed")).to_contain_text("275")
    expect(page.locator("#printed")).not_to_contain_text("is frozen")
    page.get_by_role("button", name="Open the table").click()
    page.get_by_role("link", name="Play").click()
    expect(page.locator("#rules")).to_contain_text("275")
