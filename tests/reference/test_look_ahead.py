"""Plays the engine and the naive house rules side by side. As a program, it plays for longer."""

import argparse
import pickle
import random
import time
from collections import Counter

import pytest

from queens import (
    Deal,
    Discard,
    Draw,
    LayOff,
    Meld,
    Pass,
    Reason,
    RuleError,
    TakePile,
    Variant,
    parse_move,
)
from queens import rules as shelf
from queens._engine.playable import can_anybody_go_out
from tests.reference import house_rules as own
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive
from tests.reference.compare import first_deal, later_deal, naive_play, position_of, rules_of, texts

SMALL = Variant.partnership(players=2).replace(hand_size=5, wild_ranks="A 2", turn_limit=30)
BANKED = SMALL.replace(jokers="banked", jokers_per_deck=4)
OPENING = SMALL.replace(hand_size=7, min_naturals=1, take_pile_needs_opening=False, turn_limit=12)

LOOKED, REACH = "looking ahead acted", "sets barred the opening"

# Each table, and what must happen at it.
TABLES = {
    "going out": (
        SMALL.replace(
            hand_size=3, min_naturals=1, rules=[shelf.BooksToGoOut(1, 5), own.EvenSpadesToGoOut()]
        ),
        [LOOKED],
    ),
    "going out by a discard": (
        SMALL.replace(
            hand_size=4,
            discard_to_go_out=True,
            rules=[own.CleanBookToGoOut(), own.NeverDiscardWilds()],
        ),
        [LOOKED, "passed after the draw"],
    ),
    "sets with gaps": (
        OPENING.replace(opening_points=60, rules=[own.NeverFour(), own.CleanCourts()]),
        [REACH],
    ),
    "unlucky sets": (
        OPENING.replace(
            opening_points=70,
            wild_sets=True,
            discard_to_go_out=True,
            rules=[own.UnluckySets(), own.NoLongSets(5)],
        ),
        [REACH],
    ),
    "jokers laid singly": (
        OPENING.replace(
            jokers="singly",
            jokers_per_deck=4,
            opening_points=110,
            rules=[own.NoShortJokers(), shelf.WildsNeverOutnumber()],
        ),
        [REACH],
    ),
    "opening sets": (
        OPENING.replace(
            hand_size=8, opening_sets=2, rules=[shelf.UnlaidRanks("K A"), shelf.NoWildDiscards()]
        ),
        [LOOKED, REACH],
    ),
    "the order of lays": (
        OPENING.replace(opening_points=50, rules=[own.MeldLast(), own.ChangeSuits()]),
        [LOOKED],
    ),
    "the top card": (
        SMALL.replace(
            discard_taken=False,
            pile_by_lay_off=True,
            rules=[shelf.MustUseTopCard(), shelf.StopCards(), shelf.FrozenPile(), own.PartlyFirm()],
        ),
        [LOOKED],
    ),
    "forced sets": (
        BANKED.replace(
            hand_size=11,
            decks=3,
            forced_sets=True,
            rules=[shelf.UnlaidRanks("3 4 5"), own.FewLays(1), own.NoClubsLaidOff()],
        ),
        ["forced sets", "a refused set forced nothing"],
    ),
    "banked jokers": (
        BANKED.replace(
            hand_size=3,
            rules=[shelf.BooksToGoOut(1, 4), own.KeepNoneTaken(), shelf.NoWildDiscards()],
        ),
        [LOOKED],
    ),
    "giving way": (
        SMALL.replace(
            hand_size=4,
            min_naturals=1,
            rules=[own.RatherFewLays(1), own.RatherBlackDiscards(), shelf.NoWildDiscards()],
        ),
        ["gave way"],
    ),
    "looking ahead and giving way": (
        SMALL.replace(
            hand_size=4,
            min_naturals=1,
            rules=[own.TryMeldLast(), own.TryBlackDiscards(), own.TryNoWildDiscards()],
        ),
        [LOOKED, "gave way", "gave way in looking ahead"],
    ),
    "passing": (
        SMALL.replace(
            hand_size=3,
            take_top="lone_card",
            rules=[own.NoDrawOnSpades(), own.BlackDiscards(), own.OutByDiscard()],
        ),
        ["passed before the draw", "passed after the draw"],
    ),
    "feet and closed sets": (
        OPENING.replace(
            hand_size=3,
            foot_size=3,
            aside_cards="3D 3H",
            close_sets_at=4,
            rules=[shelf.BooksToGoOut(2, 4), own.BlackDiscards()],
        ),
        [LOOKED, "passed after the draw"],
    ),
    "taking back": (
        OPENING.replace(players=4, teams=2, opening_points=70, rules=[own.BlindFewLays(1)]),
        ["took back", "the pile was empty"],
    ),
}


def random_rules(rng):
    about_sets = [
        own.NoLongSets(rng.choice([3, 4, 5, 7])),
        own.NeverFour(),
        own.CleanCourts(),
        own.NoShortJokers(rng.randint(1, 2)),
        own.UnluckySets(rng.randrange(1000)),
        shelf.WildsNeverOutnumber(),
        shelf.UnlaidRanks(rng.choice(["3", "K 9", "2", "JK", "4 A"])),
    ]
    firm = [
        own.CleanBookToGoOut(rng.randint(3, 5)),
        own.EvenSpadesToGoOut(),
        own.OutByDiscard(),
        own.KeepNoneTaken(),
        own.NeverDiscardWilds(),
        own.BlackDiscards(),
        own.NoClubsLaidOff(),
        own.NoDrawOnSpades(),
        own.FewLays(rng.randint(1, 3)),
        own.MeldLast(),
        own.ChangeSuits(),
        own.MeldBeforeLayOff(),
        own.BlindFewLays(rng.randint(1, 2)),
        shelf.BooksToGoOut(rng.randint(1, 2), rng.choice([4, 5, 7])),
        shelf.MustUseTopCard(),
        shelf.StopCards("3C 3S 7H JK"),
        shelf.FrozenPile(),
    ]
    giving_way = [
        own.RatherBlackDiscards(),
        own.RatherFewLays(rng.randint(1, 2)),
        own.TryBlackDiscards(),
        own.TryNoWildDiscards(),
        own.TryMeldLast(),
        own.PartlyFirm(),
        shelf.NoWildDiscards(),
    ]
    rules = []
    while not rules:
        for kind in (about_sets, firm, giving_way):
            rules += rng.sample(kind, rng.choice([0, 0, 1, 1, 2, 3]))
    return rng.sample(rules, len(rules))


def random_table(rng):
    def coin():
        return rng.random() < 0.5

    jokers = rng.choice(["sets", "singly", "banked"])
    may_ask_opening = jokers != "banked"
    players = rng.choice([2, 2, 3, 4])
    return SMALL.replace(
        players=players,
        teams=2 if players == 4 else None,
        decks=rng.randint(1, 3),
        jokers_per_deck=rng.choice([2, 4, 4]),
        hand_size=rng.randint(2, 9),
        wild_ranks=rng.choice(["2", "A 2", "Q A 2", "2 JK" if jokers == "sets" else "2"]),
        draw_count=rng.choice([1, 1, 1, 2]),
        take_top=rng.choice(["always", "always", "always", "lone_card"]),
        take_pile=rng.choice(["natural_pair", "pair_or_wild"]),
        take_pile_needs_opening=coin() and coin(),
        pile_on_wild=rng.choice(["two_wilds", "natural_pair"]),
        pile_by_lay_off=coin(),
        pile_limit=rng.choice([None, None, 1, 3]),
        natural_opening=coin() and coin(),
        opening_points=rng.choice([0, 40, 70, 120]) if may_ask_opening else 0,
        opening_sets=rng.choice([1, 1, 2]) if may_ask_opening else 1,
        min_naturals=rng.randint(1, 2),
        max_wilds=rng.choice([None, None, 1, 2]),
        wild_sets=coin(),
        jokers=jokers,
        forced_sets=coin(),
        discard_taken=coin(),
        discard_to_go_out=coin(),
        reshuffles=rng.randint(0, 1),
        pile_outlasts_stock=coin(),
        turn_limit=rng.choice([10, 20, 60]),
        foot_size=rng.choice([0, 0, 1, 3]),
        aside_cards=rng.choice(["", "", "3D 3H 2C"]),
        close_sets_at=rng.choice([None, None, 4, 5]),
        rules=random_rules(rng),
    )


def choose(state, rng):
    """Mostly lay and collect, as dead ends come when the hand runs low."""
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


def check_moves(state, verdict, rng, counts):
    saved, view = pickle.dumps(state), state.view(state.to_move)
    legal = sorted(map(str, state.legal_moves()))
    assert view.legal_moves() == state.legal_moves()
    moves = sorted({*legal, *verdict.legal, *verdict.grounds, "pass"})
    refusals = {move: view.why_not(parse_move(move)) for move in moves}
    assert [move for move in moves if refusals[move] is None] == legal

    # Copies are asked too, as an answer must not depend on what a listing has left behind.
    searched = [move for move in moves if naive.verb(move) in house.NEEDS_A_WAY]
    for move in [rng.choice(moves), *rng.sample(searched, min(2, len(searched)))]:
        assert pickle.loads(saved).is_legal(parse_move(move)) == (move in legal), move

    given_up = {move for move, why in refusals.items() if why and why.details.get("gave_up")}
    counts["gave up"] += len(given_up)
    if given_up & set(verdict.legal):
        # Steps 4 to 6 then start from fewer moves, so their outcome cannot be compared.
        counts["gave up on a good move"] += len(given_up & set(verdict.legal))
        return
    assert legal == verdict.legal
    for move, grounds in verdict.grounds.items():
        why = refusals[move]
        ground = why.details["rule"] if why.reason is Reason.HOUSE_RULE else why.reason.name
        assert ground in grounds or move in given_up, (move, ground, grounds)


def check_history(view, position):
    found = [
        (played.turn, played.seat, str(played.move), naive.in_order(texts(played.took)))
        for played in view.history
    ]
    assert found == [played[:4] for played in position["history"]]


def check_holding(view, options, position, move):
    left = view.after(move)
    hand, sets = house.holding_after(options, position, str(move))
    assert texts(left.hand) == hand, move
    assert sorted(texts(laid.cards) for laid in left.sets) == sorted(sets.values()), move
    for laid in left.sets:
        wilds = naive.count_wilds(options, texts(laid.cards))
        assert (laid.naturals, laid.wilds) == (len(laid.cards) - wilds, wilds)


def effects(position, move, after):
    happened = {
        "passed before the draw": move == Pass() and position["phase"] == "draw",
        "passed after the draw": move == Pass() and position["phase"] == "play",
        "took back": move == Pass() and after["sets"] != position["sets"],
        "a pass blocked the round": move == Pass() and after["result"] is not None,
        "the pile was empty": position["phase"] == "draw" and not position["pile"],
    }
    return [name for name in happened if happened[name]]


def bars_banked_jokers(options, twins):
    """Could banking add a joker to a set that is allowed, and so make one that is not?"""

    def barred(jokers, wilds):
        return jokers + wilds <= size and any(
            twin.refuses_set("JK", jokers, wilds) for twin in twins
        )

    deck = naive.full_deck(options)
    jokers = deck.count("JK") if options["jokers"] == "banked" else 0
    size = options["close_sets_at"] or len(deck)
    most = options["max_wilds"]
    most = naive.count_wilds(options, deck) if most is None else most
    return any(barred(held + 1, 0) for held in range(jokers)) or any(
        barred(held + 1, wilds) and not barred(held, wilds)
        for held in range(2, jokers)
        for wilds in range(1, most + 1)
    )


def check_way_is_kept(state, position, twins):
    """Even where the naive search gives up, a move that was offered must not lead to a pass."""
    blind = any(twin.name == own.BlindFewLays.name for twin in twins)
    may_hold_its_foot = state.variant.foot_size and not state.foot_sizes[state.to_move]
    if blind or may_hold_its_foot:
        return
    if position["phase"] == "play" and position["history"][-1].move != "draw":
        assert not state.is_legal(Pass())


def compare_match(variant, seed, most):
    """Compare 100 positions of a match, but none whose search looks at more than `most` others."""
    rng, options, counts = random.Random(seed), rules_of(variant), Counter()
    twins = [own.twin_of(rule) for rule in variant.rules]
    if bars_banked_jokers(options, twins):
        with pytest.raises(RuleError):
            first_deal(variant, options, rng)
        return Counter(["variants refused"])
    if not can_anybody_go_out(variant):
        return Counter(["variants refused"])
    position = None
    try:
        state, position = first_deal(variant, options, rng)
        position = house.start_round(position)
        for _ in range(100):
            try:
                verdict = house.Judge(options, twins, position, most).verdict()
            except naive.TooHard:
                counts["skipped"] += 1
                check_way_is_kept(state, position, twins)
            else:
                check_moves(state, verdict, rng, counts)
                counts.update(["positions", *verdict.happened])
            if any(twin.remembers for twin in twins):
                check_history(state.view(rng.randrange(variant.players)), position)
            if state.is_over:
                break
            move = choose(state, rng)
            after = state.apply(move)
            found = position_of(after)
            if move == Deal():
                expected = house.start_round(later_deal(options, position, state, after))
            else:
                check_holding(state.view(state.to_move), options, position, move)
                expected = naive_play(options, position, state, move, found, house.play)
            assert found | {"history": expected["history"]} == expected, move
            counts.update(effects(position, move, expected))
            state, position = after, expected
    except Exception as error:
        error.add_note(f"{variant!r}\nseed {seed}\n{position}")
        raise
    return counts


def compare(positions, table=None, seed=0, most=150):
    """Compare at least so many positions, at one table or else at random ones."""
    rng, counts = random.Random(seed), Counter()
    while counts["positions"] < positions:
        counts += compare_match(table or random_table(rng), rng.getrandbits(32), most)
    return counts


def test_only_a_firm_rule_looks_ahead_by_default():
    assert own.BlackDiscards.looks_ahead
    assert not own.RatherBlackDiscards.looks_ahead


@pytest.mark.long
@pytest.mark.parametrize("name", TABLES)
def test_the_naive_house_rules_agree(name):
    table, wanted = TABLES[name]
    counts = compare(400, table)
    assert all(counts[what] >= 2 for what in wanted), counts
    assert counts["skipped"] < 30
    assert counts["gave up on a good move"] == 0


@pytest.mark.long
def test_the_naive_house_rules_agree_at_random_tables():
    counts = compare(2_500)
    wanted = [LOOKED, REACH, "gave way", "forced sets", "passed after the draw", "variants refused"]
    assert all(counts[what] >= 2 for what in wanted), counts
    assert counts["skipped"] < 75
    assert counts["gave up on a good move"] == 0


def soak(seconds, seed, most):
    totals, end = Counter(), time.monotonic() + seconds
    while time.monotonic() < end:
        totals += compare(6_000, seed=seed, most=most)
        for table, _ in TABLES.values():
            totals += compare(100, table, seed, most)
        print(f"Up to seed {seed}, they agree: {dict(sorted(totals.items()))}", flush=True)
        seed += 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int, nargs="?", default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--most", type=int, default=1_000, help="positions in one naive search")
    soak(**vars(parser.parse_args()))
