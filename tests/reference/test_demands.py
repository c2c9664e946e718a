"""Compares the engine with brute force under the shelf's rules and other demands.

As a program, it compares as many positions as it is told to, and prints what it saw.
"""

import argparse
import random
from collections import Counter
from itertools import combinations

import pytest

from queens import GameState, IllegalMoveError, Reason, Variant
from queens import rules as shelf
from queens._engine.playable import can_anybody_go_out
from tests.reference import house_rules as own
from tests.reference import naive_demands as demands
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive
from tests.reference.compare import move_of, position_of, report
from tests.reference.naive_rules import verb

MOST = 300  # Positions in one naive search.


def random_options(rng):
    def pick(*values):
        return rng.choice(values)

    jokers = pick("sets", "sets", "singly", "banked")
    # Eight seats nearly use up one deck, so the stock runs out.
    players, decks = pick((2, 3), (2, 4), (3, 3), (4, 4), (4, 4), (8, 1))
    opens = jokers != "banked"
    return {
        "players": players,
        "teams": pick(2, 2, None) if players > 3 else None,
        "decks": decks,
        "jokers_per_deck": pick(0, 2, 4, 4),
        "hand_size": rng.randint(2, 7) if decks > 1 else 5,
        "foot_size": pick(0, 0, 0, 1, 2 if decks > 1 else 1),
        "aside_cards": pick("", "", "", "3D 3H", "3H 2C"),
        "wild_ranks": pick("2", "A 2", "2 JK" if jokers == "sets" else "2"),
        "bury_wild_upcard": pick(False, True),
        "cover_wild_upcard": pick(False, True),
        "first_turn_from_stock": pick(False, False, False, True),
        "draw_count": pick(1, 1, 2),
        "take_top": pick("always", "always", "always", "lone_card", "wild_upcard", "never"),
        "take_pile": pick(*["natural_pair", "pair_or_wild"] * 5, "never"),
        "take_pile_needs_opening": pick(False, False, False, False, True),
        "pile_needs_new_set": pick(False, False, False, False, True),
        "pile_on_wild": pick("two_wilds", "natural_pair"),
        "pile_by_lay_off": pick(False, True),
        "pile_limit": pick(None, None, 1, 2, 4),
        "natural_opening": pick(False, False, False, True),
        "opening_points": pick(0, 30, 50, 70, 120, 160) if opens else 0,
        "opening_sets": pick(1, 1, 1, 2) if opens else 1,
        "min_naturals": pick(1, 1, 2, 2, 2, 3),
        "max_wilds": pick(None, None, None, 0, 1, 2, 3),
        "wild_sets": pick(False, True),
        "close_sets_at": pick(None, None, None, 4, 4, 5, 6),
        "jokers": jokers,
        "forced_sets": pick(False, False, True),
        "discard_taken": pick(False, True),
        "discard_to_go_out": pick(False, False, True),
        "reshuffles": pick(0, 0, 0, 1),
        "pile_outlasts_stock": pick(False, True, True, True),
        "turn_limit": pick(8, 16, 24) if decks > 1 else 40,
    }


def random_rules(rng, options, ranks):
    """Some rules, which speak of the `ranks` that will be dealt."""

    def pick(*values):
        return rng.choice(values)

    def books():
        kinds = {kind: pick(0, 0, 0, 0, 1, 1, 2) for kind in ("clean", "dirty")}
        if rng.random() < 0.25:
            return shelf.BooksToGoOut(1, rng.randint(3, 5), rank=pick(*naturals))
        wild = pick(0, 0, 1) if options["wild_sets"] else 0
        return shelf.BooksToGoOut(pick(1, 1, 2, 3), pick(3, 3, 4, 4, 5, 6), wild=wild, **kinds)

    naturals = [rank for rank in ranks if rank not in options["wild_ranks"].split()]
    is_banked = options["jokers"] == "banked"
    unlaid = [rank for rank in ranks if rank != "JK" or not is_banked]
    chances = [
        (0.45, books()),
        (0.15, books()),
        (0.25, shelf.WildsNeverOutnumber(pick(1, 1, 2, 3), pick(False, True))),
        (0.35, shelf.LaidOnlyToGoOut(rng.sample(ranks, pick(1, 1, 2)))),
        (0.15, shelf.UnlaidRanks(rng.sample(unlaid, pick(1, 1, 2)))),
        (0.5, shelf.OpenFromHand()),
        (0.35, shelf.MustUseTopCard()),
        (0.7 if options["foot_size"] and options["teams"] else 0.05, shelf.PartnersInFoot()),
        (0.15, shelf.FrozenPile(pick(False, True))),
        (0.1, shelf.StopCards(["JK", *(rank + "S" for rank in ranks if rank != "JK")])),
        (0.7 if options["decks"] == 1 else 0.05, shelf.MustTakePile()),
        (0.7 if options["decks"] == 1 else 0.1, shelf.NoWildDiscards()),
        (0.35, shelf.ConcealedBonus(by_player=pick(False, True), waives_opening=True)),
        (0 if is_banked else 0.1, shelf.OpeningByScore((0, 100), (15, 50, 90))),
        (0 if is_banked else 0.1, shelf.ByRound(opening_points=(40, 80))),
        (0.15, own.NoEarlyOut(pick(None, 2, 5, 9), pick(False, False, True))),
        (0.1, own.RisingBooks(rng.randint(3, 5))),
        (0.15, own.AwkwardRank(pick(*ranks))),
        (0.1, own.Handicap()),
        (0.1, own.OneWayShut(pick("top", "natural_pair", "pair_with_wild", "lay_off"))),
        (0 if is_banked else 0.1, pick(own.NeverFour(), own.UnluckySets(rng.randrange(1000)))),
    ]
    rules = list(dict.fromkeys(rule for chance, rule in chances if rng.random() < chance))
    return rng.sample(rules, len(rules))


def stacked_deck(rng, options, ranks):
    """A deck with nearly all the cards of these ranks on top, so that hands hold sets."""
    weights = {rank: rng.choice([1, 1, 2]) for rank in ranks}
    deck = naive.full_deck(options)
    return sorted(deck, key=lambda card: rng.expovariate(weights.get(naive.RANK[card], 0.02)))


def choose(position, legal, rng):
    """Take and lay more often than by chance, but let hands and piles grow too."""
    keen = [move for move in legal if verb(move) in ("pile", "meld", "layoff")]
    if keen and rng.random() < 0.6:
        return rng.choice(keen)
    if "draw" in legal and position["stock"] and rng.random() < 0.5:
        return "draw"
    # With no stock, a draw ends the round just where `MustTakePile` starts to matter.
    return rng.choice([move for move in legal if move != "draw"] or legal)


def allows_under(judge, rules, move):
    """Is the move allowed if, of the other rules, only the waivers and `refuse_set` stay?"""
    kept = [*rules, *(rule for rule in judge.house if rule.name in judge.waivers)]
    milder = [rule if rule in kept else rule.sets_alone() for rule in judge.house]
    return judge.under(milder).allows(move)


def can_bar(judge, move, name):
    """Does a rule of this name bar the move when it joins some others that allow it?"""
    named = [rule for rule in judge.house if rule.name == name]
    others = [rule for rule in judge.house if rule.name != name]
    return any(
        not allows_under(judge, [*some, *named], move) and allows_under(judge, some, move)
        for size in range(len(others) + 1)
        for some in combinations(others, size)
    )


def what_decided(judge, move, name):
    """The part of a rule of this name but for which the move would be legal, if there is one."""
    side = naive.side_of(judge.options, judge.seat)
    for rule in (rule for rule in judge.house if rule.name == name):
        others = [other for other in judge.house if other is not rule]
        asked = rule.demands(judge.start["round_number"], side)
        for kind in dict.fromkeys(demand.kind for demand in asked):
            rest = [demand for demand in asked if demand.kind != kind]
            milder = rule._replace(demands=lambda *_, rest=rest: rest)
            if judge.under([*others, milder]).allows(move):
                return kind
        if judge.under(others).allows(move):
            return "refuse_take" if rule.refuses_take is not house.never else "other methods"
    return None


def check_blame(judge, move, why, counts):
    """Check the refusal of a move that fails one of steps 1 to 3."""
    if why.reason is not Reason.HOUSE_RULE:
        assert not judge.by_sets_alone.allows(move), (move, why.reason)
        return
    name, outright = why.details["rule"], judge.refusers(judge.start, move, judge.firm)
    if kind := what_decided(judge, move, name):
        counts[f"{kind}: {'directly' if outright else 'looking ahead'}"] += 1
        return
    for rule in judge.house if name not in outright else ():
        others = [other for other in judge.house if other is not rule]
        assert not allows_under(judge, others, move), (move, name, rule.name)
        # Like the options, `refuse_set` is taken as given when a demand is blamed.
        if rule in judge.about_sets and judge.under(others).allows(move):
            counts["a demand was blamed, where dropping only a rule about sets would do"] += 1
    if name in judge.waivers:
        assert not judge.by_sets_alone.allows(move), move
        counts["OpeningWaived: must go out"] += 1
    else:
        assert name in outright or can_bar(judge, move, name), (move, name)
        counts["refused by several rules"] += 1


def check_moves(state, judge, counts):
    verdict, view = judge.verdict(), state.view(state.to_move)
    assert sorted(map(str, state.legal_moves())) == sorted(verdict.legal)
    counts.update(verdict.happened)
    refused = set(verdict.grounds)
    if judge.is_waived:
        hand, sets = naive.holding(judge.options, judge.start)
        if naive.is_short_of_opening(judge.options, sets):
            refused |= {f"discard {hand[0]}"} - set(verdict.legal)
        for move in set(verdict.legal) - set(judge.by_sets_alone.offered) - {"pass"}:
            ends = verb(move) == "discard" or len(naive.cards_laid(move)) == len(hand)
            counts[f"OpeningWaived: {'directly' if ends else 'looking ahead'}"] += 1
    for move in sorted(refused):
        why = view.why_not(move_of(move))
        assert why is not None, move
        assert not why.details.get("gave_up"), move
        ground = why.details["rule"] if why.reason is Reason.HOUSE_RULE else why.reason.name
        if judge.allows(move):
            assert ground in verdict.grounds[move], (move, ground)
            counts[f"{ground}: directly"] += 1
        elif ground != "MUST_LAY_SET" or ground not in verdict.grounds.get(move, ()):
            check_blame(judge, move, why, counts)


def can_lay(judge, position, cards, onto, seen):
    """Is there an order of legal lays that lays just these cards, all on the rank `onto` if any?

    If a set closes on the way, the rest may go on the next set of that rank.
    """
    key = repr((cards, sorted(naive.holding(judge.options, position)[1].items())))
    if key in seen:
        return False
    seen.add(key)
    for move in judge.lays(position):
        name = house.set_laid_on(judge.options, position, move)
        laid = Counter(naive.cards_laid(move))
        if laid <= Counter(cards) and onto in (None, name) and judge.is_good(position, move, []):
            after, left = judge.after(position, move), list((Counter(cards) - laid).elements())
            if not left or can_lay(judge, after, left, onto, seen):
                return True
    return False


def random_selection(judge, rng):
    """Mostly the cards of a few lays that look possible, so that many selections have a plan."""
    options, position = judge.options, judge.start
    hand = position["hands"][judge.seat]
    likely = [card for move in judge.offered for card in demands.put_down(position, move)]
    picked = rng.choices(likely * 3 + hand, k=rng.choice([1, 1, 2, 3]))
    names = [naive.RANK[card] for card in picked]
    keep = rng.choice([0.5, 0.8, 1])
    fitting = [card for card in hand if naive.RANK[card] in names or naive.is_wild(options, card)]
    cards = [card for card in fitting if rng.random() < keep][:7] or fitting[:1]
    return cards, rng.choice([None, None, None, names[0], *options["wild_ranks"][:1], *names[1:2]])


def check_plan(state, judge, rng, counts):
    cards, onto = random_selection(judge, rng)
    name = "wild" if onto in judge.options["wild_ranks"] else onto
    is_possible = can_lay(judge, judge.start, cards, name, set())
    try:
        plan = state.view(state.to_move).plan_lay(cards, onto)
    except IllegalMoveError as error:
        plan, gave_up = (), error.details.get("gave_up")
        assert not gave_up, (cards, onto)
    assert bool(plan) == is_possible, (cards, onto, plan)
    position = judge.start
    for move in map(str, plan):
        assert move in judge.lays(position), (cards, onto, plan)
        assert judge.is_good(position, move, []), (cards, onto, plan)
        assert name in (None, house.set_laid_on(judge.options, position, move)), (onto, plan)
        state, position = state.apply(move_of(move)), judge.after(position, move)
    laid = [card for move in plan for card in naive.cards_laid(str(move))]
    assert not plan or naive.in_order(laid) == cards, (cards, onto, plan)
    counts[f"plans: {'none' if not plan else 'one lay' if len(plan) == 1 else 'several lays'}"] += 1


def compare_round(variant, ranks, rng, counts):
    twins = [own.twin_of(rule) for rule in variant.rules]
    scores = [rng.choice([-50, 0, 100]) for _ in range(variant.side_count)]
    round_number = rng.randint(1, 3)
    by_side = own.options_by_side(variant, round_number, scores)
    state = GameState.new(
        variant,
        seed=rng.getrandbits(32),
        deck=stacked_deck(rng, by_side[0], ranks),
        scores=scores,
        round_number=round_number,
    )
    history = []
    while state.phase in ("draw", "play"):
        position = position_of(state) | {"history": history}
        options = by_side[variant.side_of(state.to_move)]
        judge = house.Judge(options, twins, position, MOST)
        try:
            check_moves(state, judge, counts)
            may_lay = any(own.is_lay(str(move)) for move in state.legal_moves())
            if position["phase"] == "play" and rng.random() < (0.5 if may_lay else 0.03):
                check_plan(state, judge, rng, counts)
            counts["positions"] += 1
        except naive.TooHard:
            counts["skipped"] += 1
        except Exception as error:
            error.add_note(f"{variant!r}\n{position | {'stock': len(position['stock'])}}")
            raise
        move = choose(position, list(map(str, state.legal_moves())), rng)
        # No rule here looks further back than the turn.
        history = (
            []
            if verb(move) in ("discard", "pass")
            else house.history_after(options, position, move)
        )
        state = state.apply(move_of(move))


def compare_table(seed, counts):
    rng = random.Random(seed)
    options = random_options(rng)
    naturals = rng.sample(["3", "4", "9", "Q", "K", "A"], rng.randint(2, 4))
    ranks = [*naturals, "2", "JK"]
    rules = random_rules(rng, options, ranks)
    variant = Variant.partnership().replace(**options, rules=rules)
    for _ in range(3 if can_anybody_go_out(variant) else 0):
        compare_round(variant, ranks, rng, counts)


def compare(positions, seed):
    rng, counts = random.Random(seed), Counter(skipped=0)
    while counts["positions"] < positions:
        table = rng.getrandbits(32)
        try:
            compare_table(table, counts)
        except Exception as error:
            error.add_note(f"To repeat it: compare_table({table}, Counter())")
            raise
    return counts


@pytest.mark.long
def test_brute_force_agrees_on_demands():
    counts = compare(8_000, seed=0)
    both = [
        "Books",
        "StayIn",
        "NeverLaid",
        "OnlyToGoOut",
        "PileWaits",
        "LayTopCard",
        "OpeningWaived",
    ]
    wanted = [f"{kind}: {how}" for kind in both for how in ("directly", "looking ahead")]
    wanted += ["refuse_take: directly", "no_wild_discards: directly"]
    wanted += ["plans: none", "plans: several lays", "refused by several rules", "forced sets"]
    assert [what for what in wanted if counts[what] == 0] == [], counts
    assert counts["skipped"] < 40


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", type=int, nargs="?", default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    report(compare(**vars(parser.parse_args())))
