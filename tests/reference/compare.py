"""Plays the engine and the naive rules side by side. As a program, it is `make soak`."""

import argparse
import random
from collections import Counter
from functools import cache
from itertools import dropwhile

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from queens import Card, Deal, Dealt, Drew, Game, GameState, Reshuffled, Variant, parse_move
from queens._variant.options import plain_options
from queens.testing import variants
from queens.testing._autoplay import STYLES
from queens.testing._strategies import near_moves
from tests.reference import naive_rules as naive

PRESETS = [Variant.preset(name) for name in ("solo", "bank", "partnership", "mille")]
FOOT_OPTIONS = ("foot_size", "aside_cards", "cover_wild_upcard", "close_sets_at")
SCORE = ("sets", "held", "cut_bonus", "going_out_bonus", "total")
TEXT = {Card.parse(text): text for text in naive.ORDER}
move_of = cache(parse_move)


def texts(cards):
    return list(map(TEXT.__getitem__, cards))


def report(counts):
    for what, count in sorted(counts.items()):
        print(f"{count:>10,}  {what}")


def rules_of(variant):
    values = {text: variant.value(card) for card, text in TEXT.items()}
    return plain_options(variant) | {"values": values}


def named_sets(state, sets, closed):
    size = state.variant.close_sets_at
    return sorted(
        (str(s.rank or "wild"), texts(s.cards)) for s in sets if (len(s.cards) == size) == closed
    )


def position_of(state):
    result = None
    if state.phase in ("round_over", "game_over"):
        last = state.rounds[-1]
        sides = [
            {name: getattr(side, name) for name in SCORE}
            | {"aside": dict(side.bonuses).get("laid aside", 0)}
            for side in last.sides
        ]
        result = {"went_out": last.went_out, "sides": sides}
    return {
        "phase": str(state.phase),
        "to_move": state.to_move,
        "dealer": state.dealer,
        "round_number": state.round_number,
        "turn": state.turn,
        "cut": state.cut,
        "hands": list(map(texts, state.hands)),
        "feet": list(map(texts, state.feet)),
        "aside": list(map(texts, state.aside)),
        "sets": [dict(named_sets(state, side, closed=False)) for side in state.sets],
        "closed": [named_sets(state, side, closed=True) for side in state.sets],
        "stock": texts(state.stock),
        "pile": texts(state.pile),
        "taken": state.taken and TEXT[state.taken],
        "known": list(map(texts, state.known)),
        "reshuffled": state.reshuffled,
        "scores": list(state.scores),
        "winners": list(state.winners),
        "result": result,
    }


def first_deal(variant, rules, rng):
    """Both deal the same deck. They may differ only in where buried wilds went."""
    deck = rng.sample(naive.full_deck(rules), len(variant.deck()))
    state = GameState.new(variant, seed=rng.getrandbits(64), deck=deck)
    found = position_of(state)
    expected, buried = naive.deal(rules, deck, state.dealer, state.cut, 1, [0] * len(state.scores))
    stock = iter(found["stock"])
    assert all(card in stock for card in expected["stock"]), "the stock lost its order"
    assert Counter(found["stock"]) == Counter(expected["stock"] + buried)
    assert found == expected | {"stock": found["stock"]}
    return state, found


def later_deal(rules, position, before, state):
    """The naive deal of the deck that the engine's new round must have come from."""
    players, dealer = rules["players"], (position["dealer"] + 1) % rules["players"]
    found, game = position_of(state), Game(before).apply(Deal())
    seats = [(dealer + 1 + place) % players for place in range(players)]
    events = [game.events(seat, after=0) for seat in seats]
    hands = [texts(next(e.hand for e in own if isinstance(e, Dealt))) for own in events]
    deck = [card for lap in zip(*hands, strict=True) for card in lap]
    deck += [
        card for lap in zip(*(found["feet"][seat] for seat in seats), strict=True) for card in lap
    ]
    deck += texts(e.card for own in events for e in own if isinstance(e, Drew) and e.card)
    deck += found["pile"] + found["stock"]
    number = position["round_number"] + 1
    return naive.deal(rules, deck, dealer, state.cut, number, position["scores"])[0]


def naive_play(rules, position, before, move, after, play=naive.play):
    """The naive position after a move. A reshuffle gets the order that it had in the engine."""

    def new_stock(cards):
        events = Game(before).apply(move).events(before.to_move, after=0)
        since = dropwhile(lambda event: not isinstance(event, Reshuffled), events)
        return texts(event.card for event in since if isinstance(event, Drew)) + after["stock"]

    played = play(rules, position, str(move), new_stock)
    return played | {"closed": list(map(sorted, played["closed"]))}


@st.composite
def foot_variants(draw):
    """Tables that mostly have feet, cards laid aside, covered upcards and sets that close."""

    def pick(*values):
        return draw(st.sampled_from(values))

    jokers = pick("sets", "banked", "singly")
    points, sets = (0, 1) if jokers == "banked" else pick((0, 1), (50, 1), (0, 2), (90, 2), (60, 3))
    tables = variants(
        players=pick(2, 3, 4),
        hand_size=pick(5, 2, 3, 7, 11),
        foot_size=pick(3, 1, 5, 11, 0, 0),
        aside_cards=pick("3D 3H", "JK 2C", "3C 3D 3H 3S 4C 4D QS", "", ""),
        cover_wild_upcard=pick(True, True, False),
        close_sets_at=pick(4, 4, 5, 7, None, None),
        jokers=jokers,
        opening_points=points,
        opening_sets=sets,
        pile_by_lay_off=pick(True, False),
        discard_to_go_out=pick(False, True),
        turn_limit=pick(200, 30),
        target=None,
        max_rounds=None,
    )
    return draw(tables)


@st.composite
def drawing_variants(draw):
    """Tables that mostly vary the draw and the pile, along with the options that bear on those."""

    def pick(*values):
        return draw(st.sampled_from(values))

    players, decks, jokers_per_deck = pick(2, 3, 4), pick(2, 1, 3), pick(4, 2, 0)
    cards = decks * (52 + jokers_per_deck)
    # Small hands run out, and the largest leave a stock of only a few cards.
    thin = min(50, (cards - pick(8, 2, 4, 14)) // players)
    jokers = pick("sets", "banked", "singly")
    points, sets = (0, 1) if jokers == "banked" else pick((0, 1), (50, 1), (0, 2), (30, 1), (90, 2))
    tables = variants(
        players=players,
        teams=pick(2, None) if players == 4 else None,
        decks=decks,
        jokers_per_deck=jokers_per_deck,
        hand_size=pick(7, 2, 3, 5, 11, thin, thin),
        wild_ranks=pick("2", "A 2", "2 JK" if jokers == "sets" else "2", ""),
        jokers=jokers,
        opening_points=points,
        opening_sets=sets,
        draw_count=pick(2, 3, 4, 1),
        pile_by_lay_off=pick(True, True, True, False),
        pile_limit=pick(2, 1, 3, 7, None),
        take_pile=pick(*["pair_or_wild", "natural_pair"] * 4, "never"),
        take_pile_needs_opening=pick(False, False, True),
        pile_needs_new_set=pick(False, False, False, True),
        pile_outlasts_stock=pick(False, True),
        discard_to_go_out=pick(False, True),
        reshuffles=pick(1, 0, 2),
        turn_limit=pick(200, 30),
        target=None,
        max_rounds=None,
    )
    return draw(tables)


def check_order(moves):
    """Taking the pile with no cards is listed before taking it with a pair."""
    takes = [move for move in map(str, moves) if move.split()[0] == "pile"]
    assert "pile" not in takes[1:], takes


def effects(rules, position, moves, move, after):
    """What the rarer options did at one position, to show that a comparison reached them."""
    verb, count = move.split()[0], rules["draw_count"]
    reshuffled = verb == "draw" and after["reshuffled"] > position["reshuffled"]
    stock = len(position["pile"]) - 1 if reshuffled else len(position["stock"])
    happened = {
        "draw_count on": count > 1,
        "pile_by_lay_off on": rules["pile_by_lay_off"],
        "pile_limit on": rules["pile_limit"] is not None,
        "drew several": verb == "draw" and min(count, stock) > 1,
        "drew several after a reshuffle": reshuffled and min(count, stock) > 1,
        "drew too few": verb == "draw" and 0 < stock < count,
        "pile by lay-off listed with pairs": "pile" in moves
        and any(other.startswith("pile ") for other in moves),
        "pile by lay-off": move == "pile",
        **{f"{name} on": rules[name] for name in FOOT_OPTIONS},
        f"foot by {verb}": verb != "deal"
        and after["result"] is None
        and after["feet"] != position["feet"],
        f"aside by {verb}": after["aside"] != position["aside"] and any(after["aside"]),
        f"closed by {verb}": verb != "deal" and after["closed"] != position["closed"],
        "reshuffled for a replacement": after["reshuffled"] > position["reshuffled"]
        and verb != "draw",
        "covered": verb == "deal" and len(after["pile"]) > 1,
        "pile left behind": verb == "pile" and bool(after["pile"]),
    }
    return [name for name in happened if happened[name]]


def compare(variant, seed, most, seen=None):
    """Compare up to `most` positions of one match, and return how many there were.

    Their `effects` are added to the Counter `seen`.
    """
    rng, rules = random.Random(seed), rules_of(variant)
    state, position = first_deal(variant, rules, rng)
    style = rng.choice(STYLES)
    for count in range(1, most + 1):
        moves = state.legal_moves()
        try:
            expected = naive.legal_moves(rules, position)
        except naive.TooHard:
            return count - 1
        assert sorted(map(str, moves)) == sorted(expected), (variant, seed, position)
        check_order(moves)
        if position["phase"] == "draw":
            assert state.is_legal(parse_move("pile")) == ("pile" in expected), (variant, seed)
        if count % 50 == 0:
            for move in near_moves(state):
                assert state.is_legal(move) == (str(move) in expected), (variant, seed, move)
        if not moves:
            break
        move = style(moves, rng)
        before, state = state, state.apply(move)
        found = position_of(state)
        if seen is not None:
            seen.update(effects(rules, position, expected, str(move), found))
        if move == Deal():
            position, style = later_deal(rules, position, before, state), rng.choice(STYLES)
        else:
            position = naive_play(rules, position, before, move, found)
        assert found == position, (variant, seed, move)
    return count


def soak(positions):
    totals, seen = Counter(), Counter()
    while totals.total() < positions:
        batch = totals.total()

        @seed(batch)
        @settings(max_examples=100, deadline=None, database=None, suppress_health_check=HealthCheck)
        @given(variants(), drawing_variants(), foot_variants(), st.integers(0, 2**64))
        def random_variants(variant, drawing, with_feet, seed):
            totals["random variants"] += compare(variant, seed, 600, seen)
            totals["drawing variants"] += compare(drawing, seed, 400, seen)
            totals["foot variants"] += compare(with_feet, seed, 700, seen)

        random_variants()
        for number, preset in enumerate(PRESETS * 2):
            totals["presets"] += compare(preset, batch + number, 3_000)
        print(f"{totals.total():,} positions agree: {dict(totals)}", flush=True)
    print(f"Among them: {dict(sorted(seen.items()))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=int, nargs="?", default=5_000_000)
    soak(parser.parse_args().positions)
