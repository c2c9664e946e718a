"""Plays the engine and the naive house rules side by side. As a program, it plays for longer."""

import argparse
import pickle
import random
from collections import Counter

import pytest

from queens import Deal, Discard, Draw, LayOff, Meld, Rank, Reason, TakePile, Variant, parse_move
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive
from tests.reference.compare import first_deal, later_deal, new_stock, position_of, rules_of, texts
from tests.reference.house_rules import (
    BookToGoOut,
    FewLays,
    KeepNoneTaken,
    LayWhatYouTake,
    MeldBeforeLayOff,
    NoWildDiscard,
    RatherNoWildDiscard,
    UnlaidRank,
)

# Beyond these the engine may stop its search, and keep moves that it has not decided.
MOST_POSITIONS = MOST_MOVES = 300

SMALL = Variant.partnership(players=2).replace(hand_size=5, wild_ranks="A 2", turn_limit=30)
BANKED = SMALL.replace(jokers="banked", jokers_per_deck=4)
TABLES = {
    "going out": SMALL.replace(hand_size=3, min_naturals=1, rules=[BookToGoOut(5)]),
    "going out by a discard": SMALL.replace(
        discard_to_go_out=True, rules=[RatherNoWildDiscard(), BookToGoOut(6), NoWildDiscard()]
    ),
    "giving way is no corner": SMALL.replace(
        hand_size=4, decks=3, max_wilds=0, rules=[RatherNoWildDiscard(), KeepNoneTaken()]
    ),
    "the top card": SMALL.replace(
        opening_points=40, discard_taken=False, rules=[LayWhatYouTake(), RatherNoWildDiscard()]
    ),
    "opening points": SMALL.replace(
        hand_size=7, opening_points=90, min_naturals=1, rules=[FewLays(), UnlaidRank(Rank.JOKER)]
    ),
    "opening sets": SMALL.replace(
        hand_size=8, opening_sets=2, min_naturals=1, rules=[UnlaidRank(Rank.ACE), NoWildDiscard()]
    ),
    "forced sets": BANKED.replace(
        hand_size=9,
        decks=3,
        forced_sets=True,
        take_pile_needs_opening=False,
        rules=[UnlaidRank(), FewLays(1), BookToGoOut(7)],
    ),
    "banked jokers": BANKED.replace(
        hand_size=3, rules=[BookToGoOut(4), KeepNoneTaken(), RatherNoWildDiscard()]
    ),
    "partners": SMALL.replace(
        players=4,
        teams=2,
        jokers="singly",
        jokers_per_deck=4,
        rules=[LayWhatYouTake(), MeldBeforeLayOff(), FewLays(), NoWildDiscard()],
    ),
    "the pile by a lay-off": BANKED.replace(
        hand_size=4,
        min_naturals=1,
        pile_by_lay_off=True,
        pile_limit=2,
        rules=[BookToGoOut(6), MeldBeforeLayOff(), NoWildDiscard()],
    ),
    "two cards and part of the pile": SMALL.replace(
        decks=1,
        draw_count=2,
        pile_by_lay_off=True,
        pile_limit=3,
        take_pile_needs_opening=False,
        opening_points=50,
        discard_to_go_out=True,
        turn_limit=60,
        rules=[FewLays(), LayWhatYouTake(), NoWildDiscard()],
    ),
}


def random_table(rng):
    def coin():
        return rng.random() < 0.5

    rules = [
        BookToGoOut(rng.choice([4, 5, 7])),
        UnlaidRank(rng.choice([Rank.THREE, Rank.KING, Rank.TWO, Rank.JOKER])),
        LayWhatYouTake(),
        KeepNoneTaken(),
        RatherNoWildDiscard(),
        NoWildDiscard(),
        FewLays(rng.randint(1, 3)),
        MeldBeforeLayOff(),
    ]
    jokers = rng.choice(["sets", "singly", "banked"])
    may_ask_opening = jokers != "banked"
    players = rng.choice([2, 2, 3, 4])
    return SMALL.replace(
        players=players,
        teams=2 if players == 4 else None,
        decks=rng.randint(1, 3),
        jokers_per_deck=rng.choice([2, 4, 4]),
        hand_size=rng.randint(2, 8),
        wild_ranks=rng.choice(["2", "A 2", "Q A 2"]),
        draw_count=rng.choice([1, 1, 1, 2]),
        take_top=rng.choice(["always", "always", "always", "lone_card"]),
        take_pile=rng.choice(["natural_pair", "pair_or_wild"]),
        take_pile_needs_opening=coin() and coin(),
        pile_on_wild=rng.choice(["two_wilds", "natural_pair"]),
        pile_by_lay_off=coin(),
        pile_limit=rng.choice([None, None, 1, 3]),
        natural_opening=coin() and coin(),
        opening_points=rng.choice([0, 0, 40, 70]) if may_ask_opening else 0,
        opening_sets=rng.choice([1, 1, 2]) if may_ask_opening else 1,
        min_naturals=rng.randint(1, 2),
        max_wilds=rng.choice([None, None, 1, 2]),
        wild_sets=coin(),
        jokers=jokers,
        forced_sets=coin(),
        discard_taken=coin(),
        discard_to_go_out=coin(),
        pile_outlasts_stock=coin(),
        turn_limit=rng.choice([20, 60]),
        rules=rng.sample(rules, rng.randint(1, 5)),
    )


def choose(state, rng):
    """Mostly lay and collect, as corners come when the hand runs low."""
    moves = state.legal_moves()
    ranks = Counter(card.rank for card in state.hands[state.to_move])
    lays = [move for move in moves if isinstance(move, TakePile | Meld | LayOff)]
    spare = [
        move
        for move in moves
        if isinstance(move, Discard)
        and ranks[move.card.rank] == 1
        and not state.variant.is_wild(move.card)
    ]
    draws = [move for move in moves if isinstance(move, Draw)]
    return rng.choice(moves if rng.random() < 0.3 else lays or spare or draws or moves)


def check_moves(state, verdict, rng):
    culprits = verdict.cornered | {move: {name} for move, name in verdict.refused.items()}
    offered = [*verdict.legal, *culprits]
    rng.shuffle(offered)

    # Copies are asked first, as an answer must not depend on what a listing has left behind.
    saved = pickle.dumps(state)
    for move in [*offered[:1], *list(verdict.cornered)[:2]]:
        assert pickle.loads(saved).is_legal(parse_move(move)) == (move in verdict.legal), move
    copy = pickle.loads(saved)
    for move in offered:
        assert copy.is_legal(parse_move(move)) == (move in verdict.legal), move

    view = state.view(state.to_move)
    for move, names in culprits.items():
        refusal = view.why_not(parse_move(move))
        assert refusal is not None, move
        assert refusal.reason is Reason.HOUSE_RULE, move
        assert refusal.details["rule"] in names, (move, refusal.details, names)
    assert sorted(map(str, state.legal_moves())) == verdict.legal
    assert view.legal_moves() == state.legal_moves()


def check_history(view, position):
    found = [
        (played.turn, played.seat, str(played.move), naive.in_order(texts(played.took)))
        for played in view.history
    ]
    assert found == position["history"]


def check_holding(view, options, position, move):
    left = view.after(move)
    sets = {str(laid.rank or "wild"): texts(laid.cards) for laid in left.sets}
    assert (texts(left.hand), sets) == house.holding_after(options, position, str(move)), move


def verdict_on(options, twins, position):
    """The naive verdict, or None if the position is too large to hold the engine to it."""
    try:
        if len(naive.legal_moves(options, position)) > MOST_MOVES:
            return None
        return house.judge(options, twins, position, MOST_POSITIONS)
    except naive.TooHard:
        return None


def compare_match(variant, seed, most):
    """Compare up to `most` positions of one match, and count what happened at them."""
    rng, options, counts = random.Random(seed), rules_of(variant), Counter()
    twins = [rule.twin() for rule in variant.rules]
    remembers = any(rule.remembers for rule in variant.rules)
    state, position = first_deal(variant, options, rng)
    position = house.start_round(position)
    try:
        for _ in range(most):
            verdict = verdict_on(options, twins, position)
            if verdict is None:
                counts["skipped"] += 1
            else:
                check_moves(state, verdict, rng)
                counts["positions"] += 1
                counts["looking ahead acted"] += bool(verdict.cornered)
                counts["all kept"] += verdict.all_kept
                counts.update(set().union(*verdict.cornered.values()))
            if remembers:
                check_history(state.view(rng.randrange(variant.players)), position)
            if state.is_over:
                break
            move = choose(state, rng)
            after = state.apply(move)
            found = position_of(after)
            if move == Deal():
                expected = house.start_round(later_deal(options, position, after))
            else:
                check_holding(state.view(state.to_move), options, position, move)
                stock = None if position["stock"] else new_stock(position, found)
                expected = house.play(options, position, str(move), stock)
            assert found | {"history": expected["history"]} == expected, move
            state, position = after, expected
    except Exception as error:
        error.add_note(f"{variant!r}\nseed {seed}\n{position}")
        raise
    return counts


def compare(positions, table=None, seed=0):
    """Compare at least so many positions, at one table or else at random ones."""
    rng, counts = random.Random(seed), Counter()
    while counts["positions"] < positions:
        counts += compare_match(table or random_table(rng), rng.getrandbits(32), 100)
    return counts


@pytest.mark.long
@pytest.mark.parametrize("name", TABLES)
def test_the_naive_look_ahead_agrees(name):
    counts = compare(500, TABLES[name])
    assert counts["looking ahead acted"] >= 8
    assert counts["skipped"] < 30


@pytest.mark.long
def test_the_naive_look_ahead_agrees_at_random_tables():
    counts = compare(1_500)
    assert counts["looking ahead acted"] >= 50
    assert counts["all kept"] > 0
    assert counts["skipped"] < 75


def soak(positions):
    totals = Counter()
    while totals["positions"] < positions:
        seed = totals["positions"] + 1
        totals += compare(6_000, seed=seed)
        for table in TABLES.values():
            totals += compare(500, table, seed)
        print(f"{totals['positions']:,} positions agree: {dict(totals)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=int, nargs="?", default=200_000)
    soak(parser.parse_args().positions)
