"""How many faults planted in users' rules `check_variant` finds, and how quickly: `make faults`.

Each rule has one mistake, which its docstring names. Some come with the property that their author
would state. Every fault is checked under seeds 10 and 11.
"""

import collections
import itertools
import random
import statistics
import time
import warnings
from typing import ClassVar

import attrs

from queens import (
    Discard,
    Draw,
    LayOff,
    Meld,
    Pass,
    Rank,
    Rule,
    Take,
    TakePile,
    TakeTop,
    Variant,
    tables,
)
from queens.demands import Books, NeverLaid, StayIn
from queens.rules import BooksToGoOut, MustUseTopCard
from queens.testing import assume, check_variant
from tests.gallery import TABLES

SEEDS = range(10, 12)
USUAL, CANASTA, HAND_AND_FOOT = Variant.partnership(), tables.canasta(), tables.hand_and_foot()
SEARCHING = USUAL.replace(rules=[MustUseTopCard()])
FEET = USUAL.replace(hand_size=7, foot_size=7)
BANKED_BOOKS = Variant.bank().replace(rules=[BooksToGoOut()])
COIN = random.Random(0)
FAULTS = []


def planted(group, *bases, properties=(), may_pass=False):
    """Make the class a frozen rule, and plant it at each of these tables."""

    def plant(cls):
        rule = attrs.frozen(cls)()
        for base in bases:
            FAULTS.append((group, base.replace(rules=[*base.rules, rule]), properties, may_pass))
        return type(rule)

    return plant


def own_sets(state, seat):
    return state.sets[state.variant.side_of(seat)]


def who_went_out(before, after):
    assume(after.rounds != before.rounds and after.rounds[-1].went_out is not None)
    return after.rounds[-1].went_out


@planted("refuse", USUAL, SEARCHING, CANASTA)
class NoQueenDiscards(Rule):
    """A hand of only queens has no move."""

    def refuse(self, view, move):
        return "Keep it." if isinstance(move, Discard) and move.card.rank is Rank.QUEEN else None


@planted("refuse", USUAL, SEARCHING, CANASTA)
class NoMatchingDiscards(Rule):
    """The pile may be empty."""

    may_give_way = True

    def refuse(self, view, move):
        matches = isinstance(move, Discard) and move.card.rank is view.pile[-1].rank
        return "Not the same rank." if matches else None


@planted("refuse", SEARCHING, CANASTA, HAND_AND_FOOT)
class LastCardsStay(Rule):
    """With a thin stock, nothing may be left to take."""

    looks_ahead = False

    def refuse(self, view, move):
        return "Take from the pile." if move == Draw() and 0 < view.stock_size <= 3 else None


@planted("refuse", USUAL, CANASTA)
class Moody(Rule):
    """It answers at random, once in a thousand calls."""

    may_give_way = True

    def refuse(self, view, move):
        return "Not now." if isinstance(move, Meld) and COIN.random() < 0.001 else None


@planted("refuse", USUAL, CANASTA)
class NoTopCards(Rule):
    """It compares the move with a class."""

    def refuse(self, view, move):
        return "No." if move in (TakeTop, TakePile) else None


@planted("scores and deals", USUAL, SEARCHING, CANASTA, HAND_AND_FOOT)
class OutBonus(Rule):
    """Nobody goes out of a blocked round."""

    def score(self, end, side):
        return 10 * (end.variant.side_of(end.went_out) == side)


@planted("scores and deals", USUAL, SEARCHING, CANASTA, HAND_AND_FOOT)
class LastDiscardBonus(Rule):
    """A round may end on a meld."""

    def score(self, end, side):
        return end.variant.value(end.last_move.card) if end.last_move else 0


@planted("scores and deals", USUAL, SEARCHING, CANASTA)
class LongestSetBonus(Rule):
    """A side may have no set."""

    def score(self, end, side):
        return max(len(laid.cards) for laid in end.sets[side])


@planted("scores and deals", USUAL, CANASTA)
class ShrinkingHands(Rule):
    """A long match runs out of cards to deal."""

    def round_options(self, start):
        return {"hand_size": 14 - start.round_number}


@planted("scores and deals", USUAL, CANASTA)
class OpeningByThousands(Rule):
    """A score may be negative."""

    def points_to_open(self, start, side, usual):
        return start.scores[side] // 1_000 * 30


@planted("refuse_set", USUAL.replace(wild_sets=True), HAND_AND_FOOT)
class FewWilds(Rule):
    """The wild set has no naturals to divide by."""

    def refuse_set(self, rank, naturals, wilds):
        return "Too many wilds." if wilds / naturals > 1 else None


@planted("refuse_set", USUAL, CANASTA)
class WildsBySize(Rule):
    """Its table stops at sets of nine."""

    def refuse_set(self, rank, naturals, wilds):
        most = (0, 0, 0, 1, 1, 2, 2, 3, 3, 3)[naturals + wilds]
        return "Too many wilds." if wilds > most else None


def no_set_is_longer_than_seven(before, move, after):
    assert all(len(laid.cards) <= 7 for side in after.sets for laid in side)


@planted("refuse_set", USUAL, CANASTA, properties=[no_set_is_longer_than_seven])
class NoLongSets(Rule):
    """It does not count the wilds."""

    def refuse_set(self, rank, naturals, wilds):
        return "Seven at most." if naturals > 7 else None


@planted("refuse_set", USUAL)
class CleanAces(Rule):
    """It compares the rank with text."""

    def refuse_set(self, rank, naturals, wilds):
        return "Aces take no wild." if rank == "Ace" and wilds else None


@planted("refuse_out", USUAL.replace(hand_size=2))
class LongSetToGoOut(Rule):
    """It answers with a bool."""

    def refuse_out(self, sets):
        return max(len(laid.cards) for laid in sets) < 4


@planted("refuse_out", USUAL.replace(wild_sets=True), HAND_AND_FOOT)
class FaceSetToGoOut(Rule):
    """The wild set has no rank."""

    def refuse_out(self, sets):
        names = {laid.rank.name for laid in sets}
        return None if names & {"JACK", "QUEEN", "KING"} else "You need a set of faces."


def going_out_takes_a_clean_five(before, move, after):
    sets = own_sets(after, who_went_out(before, after))
    assert any(len(laid.cards) >= 5 and not laid.wilds for laid in sets)


@planted("refuse_out", USUAL, CANASTA, properties=[going_out_takes_a_clean_five])
class CleanFiveToGoOut(Rule):
    """The long set and the clean one may be two sets."""

    def refuse_out(self, sets):
        is_long, is_clean = any(s.naturals >= 5 for s in sets), any(not s.wilds for s in sets)
        return None if is_long and is_clean else "You need a clean set of five."


@planted("refuse_out", Variant.bank())
class FourSetsToGoOut(Rule):
    """Banking a joker can leave one card that may not be played."""

    def refuse_out(self, sets):
        return None if len(sets) >= 4 else "You need four sets."


def a_foot_may_be_picked_up_by_a_discard(before, move, after):
    hand = before.hands[before.to_move]
    assume(before.phase == "play" and len(hand) == 1 and before.foot_sizes[before.to_move])
    assert before.is_legal(Discard(hand[0]))


@planted("the foot", FEET, HAND_AND_FOOT, properties=[a_foot_may_be_picked_up_by_a_discard])
class NoDiscardToGoOut(Rule):
    """An empty hand does not mean going out."""

    may_give_way = True

    def refuse(self, view, move):
        empties = isinstance(move, Discard) and not view.after(move).hand
        return "Go out by laying." if empties else None


@planted("the foot", FEET, HAND_AND_FOOT)
class NoPileBeforeTheFoot(Rule):
    """It looks for the partner past the last seat."""

    looks_ahead = False

    def refuse(self, view, move):
        is_waiting = isinstance(move, TakePile) and not view.foot_sizes[view.seat]
        return "Wait for your partner." if is_waiting and view.foot_sizes[view.seat + 2] else None


@planted("the foot", FEET, HAND_AND_FOOT)
class NoWildsBeforeTheFoot(Rule):
    """A hand of only wilds cannot reach its foot."""

    def refuse(self, view, move):
        is_wild = isinstance(move, Discard | LayOff) and view.variant.is_wild(move.card)
        return "Not before your foot." if is_wild and view.foot_sizes[view.seat] else None


@planted("the foot", FEET, HAND_AND_FOOT)
class PenaltyByHandSize(Rule):
    """A hand that is scored includes its foot, so it can be longer than the table."""

    def score(self, end, side):
        penalties = range(0, -5 * (end.variant.hand_size + 12), -5)
        return penalties[len(end.hands[side])]


@planted("Pass", BANKED_BOOKS, may_pass=True)
class NoEchoes(Rule):
    """The last turn may have ended with a pass, which has no card."""

    may_give_way = remembers = True

    def refuse(self, view, move):
        ends = (played.move for played in reversed(view.history) if played.turn < view.turn)
        for last in itertools.islice(ends, isinstance(move, Discard)):
            return "Not the same rank." if last.card.rank is move.card.rank else None
        return None


def only_a_last_card_passes(before, move, after):
    assume(move == Pass())
    assert len(before.hands[before.to_move]) == 1


@planted("Pass", USUAL, SEARCHING, properties=[only_a_last_card_passes], may_pass=True)
class KeepTheAces(Rule):
    """A hand of two aces must pass as well."""

    def refuse(self, view, move):
        return "Keep it." if isinstance(move, Discard) and move.card.rank is Rank.ACE else None


@planted("Pass", BANKED_BOOKS, may_pass=True)
class WildDiscardPenalty(Rule):
    """It takes every move that ends a turn for a discard."""

    remembers = True

    def score(self, end, side):
        last_moves = {played.turn: played.move for played in end.history or ()}
        return -sum(end.variant.is_wild(move.card) for move in [*last_moves.values()][:-1])


@planted("Pass", USUAL)
class NoLastFaces(Rule):
    """It does not look ahead, so a seat that lays down to one jack or king must pass."""

    looks_ahead = False

    def refuse(self, view, move):
        is_last_face = len(view.hand) == 1 and view.hand[0].rank in (Rank.JACK, Rank.KING)
        return "Not on a face." if is_last_face and view.phase == "play" else None


def count_books(sets, size=7, *, clean=False):
    return sum(len(laid.cards) >= size and not (clean and laid.wilds) for laid in sets)


def from_round_three_going_out_takes_a_clean_book(before, move, after):
    assume(before.round_number >= 3)
    assert count_books(own_sets(after, who_went_out(before, after)), clean=True)


@planted("demands", USUAL, CANASTA, properties=[from_round_three_going_out_takes_a_clean_book])
class LateCleanBook(Rule):
    """It starts a round late."""

    def demands(self, start, side):
        if start.round_number > 3:
            yield Books("From round three you need a clean book.", clean=1)


def the_leaders_go_out_with_two_books(before, move, after):
    side = before.variant.side_of(who_went_out(before, after))
    assume(before.scores[side] > before.scores[1 - side])
    assert count_books(after.sets[side]) >= 2


@planted("demands", USUAL, CANASTA, properties=[the_leaders_go_out_with_two_books])
class LeadersNeedTwoBooks(Rule):
    """It takes side 0 for no leader."""

    def demands(self, start, side):
        best = max(start.scores)
        leader = start.scores.index(best) if start.scores.count(best) == 1 else None
        if leader and side == leader:
            yield Books("The side in the lead needs two books.", count=2)


def going_out_takes_a_clean_book_of_sevens(before, move, after):
    sets = own_sets(after, who_went_out(before, after))
    assert count_books([laid for laid in sets if laid.rank is Rank.SEVEN], clean=True)


@planted("demands", HAND_AND_FOOT, properties=[going_out_takes_a_clean_book_of_sevens])
class CleanSevensToGoOut(Rule):
    """It accepts a dirty book."""

    def demands(self, start, side):
        return [Books("You need a clean book of sevens.", rank=Rank.SEVEN)]


def everybody_has_three_turns(before, move, after):
    who_went_out(before, after)
    assert before.turn >= 3 * before.variant.players


@planted("demands", USUAL, properties=[everybody_has_three_turns])
class ThreeTurnsEach(Rule):
    """It counts the sides, not the seats."""

    def demands(self, start, side):
        yield StayIn("Everybody gets three turns.", before_turn=3 * start.variant.side_count)


@planted("demands", USUAL, CANASTA, HAND_AND_FOOT)
class DeadRank(Rule):
    """It draws the round's rank by lot each time that it is asked."""

    def demands(self, start, side):
        rank = COIN.choice([Rank.FOUR, Rank.FIVE, Rank.SIX])
        yield NeverLaid(f"No {rank} is laid in this round.", rank)


def a_short_hand_takes_no_pile(before, move, after):
    assume(isinstance(move, TakePile) and before.stock)
    assert len(before.hands[before.to_move]) > 3


@planted("refuse_take", USUAL, CANASTA, HAND_AND_FOOT, properties=[a_short_hand_takes_no_pile])
class NoPileForShortHands(Rule):
    """It takes the side for the seat."""

    def refuse_take(self, view, side, way):
        is_short = view.stock_size and view.hand_sizes[side] <= 3
        return "You need four cards to take the pile." if is_short and way is not Take.TOP else None


def a_pile_of_five_is_taken_as_usual(before, move, after):
    assume(before.phase == "draw" and len(before.pile) >= 5)
    usual = before.replace(variant=before.match_variant.without_rules(FiveInThePile))
    assert before.legal_moves() == usual.legal_moves()


@planted("refuse_take", USUAL, HAND_AND_FOOT, properties=[a_pile_of_five_is_taken_as_usual])
class FiveInThePile(Rule):
    """It refuses a pile of exactly five as well."""

    def refuse_take(self, view, side, way):
        is_small = way is not Take.TOP and len(view.pile) <= 5
        return "The pile needs five cards to be taken." if is_small else None


def a_big_pile_takes_two_naturals(before, move, after):
    assume(isinstance(move, TakePile) and len(before.pile) >= 10 and before.stock)
    assert sum(not before.variant.is_wild(card) for card in move.cards) == 2


@planted("refuse_take", CANASTA, properties=[a_big_pile_takes_two_naturals])
class BigPilesFreeze(Rule):
    """It forgets that a lay-off takes the pile too."""

    def refuse_take(self, view, side, way):
        is_frozen = view.stock_size and len(view.pile) >= 10
        return "You need two naturals." if is_frozen and way is Take.PAIR_WITH_WILD else None


@planted("refuse_take", USUAL, CANASTA, HAND_AND_FOOT)
class APairStopsThePile(Rule):
    """The pile may have only one card."""

    def refuse_take(self, view, side, way):
        is_stopped = view.stock_size and view.pile[-1].rank is view.pile[-2].rank
        return "Two of a rank stop the pile." if is_stopped else None


@planted("refuse_take", USUAL, HAND_AND_FOOT)
class ThreePilesARound(Rule):
    """It keeps its own count, and so counts the questions and not the takes."""

    taken: ClassVar = collections.Counter()

    def refuse_take(self, view, side, way):
        if way is Take.TOP:
            return None
        self.taken[view.round_number, side] += 1
        return "Three piles a round." if self.taken[view.round_number, side] > 3 else None


def sets_and_bonuses(before, after):
    """Each side's sets in a round that has just ended, and what the planted rule gave it."""
    assume(after.rounds != before.rounds)
    name = after.variant.rules[-1].name
    paid = [dict(score.bonuses).get(name, 0) for score in after.rounds[-1].sides]
    return zip(after.sets, paid, strict=True)


def a_book_of_aces_earns_200(before, move, after):
    for sets, paid in sets_and_bonuses(before, after):
        assert paid == 200 * count_books(laid for laid in sets if laid.rank is Rank.ACE)


@planted("score_set", USUAL, CANASTA, properties=[a_book_of_aces_earns_200])
class AceBookBonus(Rule):
    """A book may grow past seven cards."""

    def score_set(self, rank, naturals, wilds):
        return 200 if rank is Rank.ACE and naturals + wilds == 7 else 0


def a_dirty_book_earns_100_more(before, move, after):
    for sets, paid in sets_and_bonuses(before, after):
        assert paid == 100 * count_books(laid for laid in sets if laid.naturals and laid.wilds)


@planted("score_set", HAND_AND_FOOT, properties=[a_dirty_book_earns_100_more])
class DirtyBookBonus(Rule):
    """It takes a book of wilds for a dirty one."""

    def score_set(self, rank, naturals, wilds):
        return 100 if naturals + wilds >= 7 and wilds else 0


def a_clean_set_of_faces_earns_30(before, move, after):
    faces = (Rank.JACK, Rank.QUEEN, Rank.KING)
    for sets, paid in sets_and_bonuses(before, after):
        assert paid == 30 * sum(laid.rank in faces and not laid.wilds for laid in sets)


@planted("score_set", USUAL, CANASTA, HAND_AND_FOOT, properties=[a_clean_set_of_faces_earns_30])
class CleanFacesBonus(Rule):
    """Aces sort above kings."""

    def score_set(self, rank, naturals, wilds):
        return 30 if not wilds and rank >= Rank.JACK else 0


@planted("score_set", USUAL, CANASTA)
class BooksByWilds(Rule):
    """It returns nothing for a book with three wilds."""

    def score_set(self, rank, naturals, wilds):
        return {0: 200, 1: 100, 2: 50}.get(wilds) if naturals + wilds >= 7 else 0


@planted("score_set", HAND_AND_FOOT)
class OneBonusARank(Rule):
    """It remembers the ranks that it has paid for, across sides and rounds."""

    paid: ClassVar = set()

    def score_set(self, rank, naturals, wilds):
        if naturals + wilds < 7 or rank in self.paid:
            return 0
        self.paid.add(rank)
        return 100


def is_found(variant, properties, may_pass, seed):
    """Whether the check fails, or warns that the planted rule is idle."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            check_variant(variant, *properties, may_pass=may_pass, seed=seed)
        except AssertionError:
            return True
    return any(f"{variant.rules[-1].name!r} never acted" in str(one.message) for one in caught)


def measure(title, faults, seeds):
    found, seconds = 0, []
    for (_, variant, properties, may_pass), seed in itertools.product(faults, seeds):
        start = time.process_time()
        found += (hit := is_found(variant, properties, may_pass, seed))
        seconds.append(time.process_time() - start)
        if not hit:
            names = f"{variant.rules[-1].name} with {len(variant.rules) - 1} other rules"
            print(f"  missed under seed {seed}: {names}", flush=True)
    median, most = statistics.median(seconds), max(seconds)
    print(f"{title}: {found} of {len(seconds)}; median {median:.1f} s, longest {most:.1f} s")


def time_the_tables():
    shipped = {name: Variant.preset(name) for name in ("solo", "bank", "partnership", "mille")}
    shipped |= TABLES | {f"canasta({n})": tables.canasta(n) for n in range(2, 5)}
    shipped |= {f"hand_and_foot({n})": tables.hand_and_foot(n) for n in range(2, 7)}
    for name, variant in shipped.items():
        start = time.process_time()
        check_variant(variant)
        print(f"{name} passes in {time.process_time() - start:.1f} s", flush=True)


if __name__ == "__main__":
    for group, faults in itertools.groupby(FAULTS, key=lambda fault: fault[0]):
        measure(group, list(faults), SEEDS)
    time_the_tables()
