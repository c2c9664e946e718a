"""Reading and validating one round as it is entered on a score pad."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import attrs

from queens._engine.board import Round
from queens._engine.dealing import cards_needed
from queens._engine.opening import is_short_of_opening, still_to_lay
from queens._engine.rule_calls import Objection, out_objection
from queens._engine.rulebook import Rulebook
from queens._engine.scoring import Ending, next_dealer, scored_round
from queens._engine.tableau import card_sets, each_set, set_fault, shape_of, shapes_of
from queens._engine.terms import always_keeps_in, books_lacking
from queens._engine.validation import is_opening_waived, spare_cards
from queens._model.arguments import as_tuple, check_instance, one_for_each, require, seat_number
from queens._model.cards import CARDS, Card, CardsLike, Rank, cards_text, plural
from queens._model.codes import JOKER, decode, encode, replace_at, without
from queens._model.errors import InvalidStateError, ParseError
from queens._model.refusals import Fault
from queens._model.sets import CardSet, SetsLike
from queens._model.spoken_cards import (
    Group,
    Item,
    Three,
    ambiguity,
    cards_meant,
    flatten,
    item_named,
    readings,
)
from queens._model.text import counted, join_words
from queens._play.inputs import read_aside, read_hands, read_scores, read_sets
from queens._variant.variant import Variant
from queens.demands import Books, NeverLaid, OnlyToGoOut


class Entry(NamedTuple):
    """The arguments of `ScorePad.add`."""

    sets: SetsLike
    hands: Iterable[CardsLike]
    went_out: int | None
    exact_cut: int | None = None
    dealer: int | None = None
    extra: Iterable[int] | None = None
    aside: Iterable[CardsLike] | None = None
    concealed: bool = False


def _readings_of(rulebook: Rulebook, entry: Entry) -> Iterator[tuple[Rank | None, Ending]]:
    """Read an entry's cards, of which only cards of a special value need a suit.

    The first reading is the one to use. Each of the others comes with a bare rank, to which it
    gives other suits, to find out whether a rule depends on them.
    """
    variant, decks = rulebook.variant, rulebook.variant.decks
    sides = one_for_each("sets", entry.sets, rulebook.side_count, "side")
    laid = [
        [
            _read_cards(variant, one, _could_be_a_set)
            for one in as_tuple(f"sets[{side}]", given, InvalidStateError)
        ]
        for side, given in enumerate(sides)
    ]
    held = [
        _read_cards(variant, hand, _could_be_a_hand)
        for hand in one_for_each("hands", entry.hands, variant.players, "seat")
    ]
    given = [()] * rulebook.side_count if entry.aside is None else entry.aside
    aside = [
        _read_cards(variant, cards, _could_be_aside)
        for cards in one_for_each("aside", given, rulebook.side_count, "side")
    ]
    groups = [*held, *aside, *(one for side in laid for one in side)]
    items = [item for group in groups for item in _items(group)]
    named = [item for item in items if isinstance(item, Card)]
    spare = decode(spare_cards(rulebook, encode(named)))
    by_rank = {rank: [card for card in spare if card.rank is rank] for rank in Rank}
    # A bare rank is one of the aside cards in `aside`, and anywhere else an ordinary card.
    special = {card for card in CARDS if variant.value(card) != variant.values.ranks[card.rank]}
    ordinary = frozenset(CARDS) - special - variant.aside_cards | {CARDS[JOKER]}

    def reading(
        varied_rank: Rank | None = None, order: Callable[[list[Card]], list[Card]] = list
    ) -> Ending:
        """`order` gives the order in which the cards of `varied_rank` are handed out."""
        left = {rank: list(own) for rank, own in by_rank.items()}
        if varied_rank:
            left[varied_rank] = order(left[varied_rank])
        suited = partial(_with_suit, variant, left, ordinary)
        suited_aside = partial(_with_suit, variant, left, variant.aside_cards)
        full = [
            [one if isinstance(one, CardSet) else list(map(suited, one)) for one in side]
            for side in laid
        ]
        return Ending(
            tuple(read_sets(rulebook, full)),
            read_hands(rulebook, "hands", [map(suited, _items(hand)) for hand in held]),
            read_aside(rulebook, [map(suited_aside, _items(cards)) for cards in aside]),
            went_out=None,
        )

    yield None, reading()
    unsuited = [item for item in items if len(cards_meant(item)) > 1]
    for rank in dict.fromkeys(_ranks(unsuited)):
        for step, start in product((1, decks), range(4 * decks)):
            yield rank, reading(rank, partial(_reordered, step, start))


def _reordered(step: int, start: int, cards: list[Card]) -> list[Card]:
    """Sorted cards in another order: in strides of `step`, and then rotated by `start`."""
    cards = [card for first in range(step) for card in cards[first::step]]
    return cards[start:] + cards[:start]


def _with_suit(
    variant: Variant, left: dict[Rank, list[Card]], usual: frozenset[Card], item: Item
) -> Card:
    """Take a card that the item may mean from those left. A bare rank means a `usual` one."""
    if isinstance(item, Card):
        return item
    meant = cards_meant(item)
    if isinstance(item, Three) and len(set(map(variant.value, meant))) > 1:
        raise ParseError(f"Name the suit, as these are not worth the same: {cards_text(meant)}.")
    own = left[meant[0].rank]
    for card in own:
        if card in (meant if isinstance(item, Three) else usual):
            own.remove(card)
            return card
    if isinstance(item, Three):
        raise InvalidStateError(f"There are more {item}s than the deck has.")
    message = f"There are more {plural(item)} than the deck has."
    special = {*variant.values.cards, *variant.aside_cards}
    if in_full := sorted(card for card in special if card.rank is item):
        message += f" Write {cards_text(in_full)} in full, as a bare rank means another suit."
    raise InvalidStateError(message)


def _read_cards(
    variant: Variant, cards: Any, could_be: Callable[[Variant, Group], bool]
) -> CardSet | Group:
    if isinstance(cards, CardSet):
        return cards
    if not isinstance(cards, str):
        return list(map(item_named, as_tuple("Cards", cards, ParseError)))
    every = readings(cards)
    possible = [one for one in every if could_be(variant, flatten(one))]
    if len(possible) > 1:
        raise ambiguity(cards, [[flatten(one)] for one in possible])
    return flatten((possible or every)[0])


def _ranks(group: Group) -> list[Rank]:
    return [cards_meant(item)[0].rank for item in group]


def _could_be_a_hand(variant: Variant, group: Group) -> bool:
    return Counter(_ranks(group)) <= Counter(card.rank for card in variant.deck())


def _could_be_aside(variant: Variant, group: Group) -> bool:
    return all(variant.aside_cards.intersection(cards_meant(item)) for item in group)


def _could_be_a_set(variant: Variant, group: Group) -> bool:
    naturals = set(_ranks(group)) - variant.wild_ranks
    is_enough = len(group) >= 3 or set(group) == {Rank.JOKER}  # Jokers may go down singly.
    return is_enough and len(naturals) <= 1 and _could_be_a_hand(variant, group)


def _items(group: CardSet | Group) -> Iterable[Item]:
    return group.cards if isinstance(group, CardSet) else group


def dealer_of(match: Rulebook, entry: Entry, usual: int) -> int:
    given = [seat for seat in (entry.exact_cut, entry.dealer) if seat is not None]
    named = {seat_number(seat, match.variant.players) for seat in given}
    require(len(named) < 2, "exact_cut must be the dealer.")
    return named.pop() if named else usual


def read_ending(round: Round, entry: Entry) -> tuple[Round, Ending]:
    """The round with its cut, and its ending, as the entry gives them."""
    variant, went_out = round.rulebook.variant, entry.went_out
    readings = _readings_of(round.rulebook, entry)
    _, ending = next(readings)
    if went_out is not None:
        went_out = seat_number(went_out, variant.players)
        held = ending.hands[went_out]
        require(not held, f"Seat {went_out} went out, so hands[{went_out}] must be empty.")
    if entry.exact_cut is not None and variant.cut_bonus:
        round = attrs.evolve(round, cut=cards_needed(variant))
    extra = () if entry.extra is None else read_scores(round.rulebook, entry.extra, "extra")
    ending = ending._replace(went_out=went_out, extra=extra)
    ending = ending._replace(concealed=_is_concealed(round, ending, entry.concealed))
    rulebook = round.rulebook
    judges = rulebook.score_rules + rulebook.winners_rules + rulebook.next_dealer_rules
    # The values of the cards laid aside may differ by suit too.
    if judges or rulebook.refuse_out_rules or any(ending.aside):
        _check_suits_do_not_matter(round, ending, readings)
    return round, ending


def _is_concealed(round: Round, ending: Ending, as_entered: bool) -> bool:
    check_instance("concealed", as_entered, bool, InvalidStateError)
    if ending.went_out is None:
        require(not as_entered, "concealed is set, but nobody went out.")
        return False
    side = round.rulebook.side_of[ending.went_out]
    # A side that is out with less than its opening can only have laid it all in one turn.
    is_short = is_short_of_opening(round.rulebook, ending.sets[side], round.openings[side])
    return as_entered or (is_short and is_opening_waived(round, side, ending.sets[side]))


def why_impossible(round: Round, ending: Ending) -> str | None:
    """Why the options or the house rules do not let a round end this way; None if they do."""
    rulebook, seat = round.rulebook, ending.went_out
    side_out = None if seat is None else rulebook.side_of[seat]
    if side_out is not None and not any(ending.sets[side_out]):
        return (
            f"Seat {seat} went out, but sets[{side_out}] is empty. A hand is emptied only by "
            "laying cards, so give that side's sets."
        )
    for holder, hand in enumerate(ending.hands):
        if (aside := rulebook.aside_in(hand)) and len(aside) > rulebook.variant.foot_size:
            return (
                f"hands[{holder}] holds {CARDS[aside[0]]}, which would have been laid aside. "
                "Give it in aside."
            )
    for side, (sets, needed) in enumerate(zip(ending.sets, round.openings, strict=True)):
        is_out = side == side_out
        for slot, cards in each_set(sets):
            shape = shape_of(rulebook, slot, cards)
            if fault := set_fault(rulebook, *shape) or _rank_fault(round, side, cards, is_out):
                return (
                    f"sets[{side}]: the rule {fault.details['rule']!r} forbids "
                    f"{cards_text(decode(cards))}. {fault.error(None)}"
                )
        is_waived = is_out and is_opening_waived(round, side, sets)
        if is_short_of_opening(rulebook, sets, needed) and not is_waived:
            left = still_to_lay(rulebook, sets, needed)
            lacking = [counted(left.points, "point")] if left.points else []
            lacking += [counted(left.sets, "set")] if left.sets else []
            return (
                f"sets[{side}] is {join_words(lacking)} short of its opening. "
                "A side lays all of its opening in one turn, or none of it."
            )
    if objection := _objection_to_going_out(round, ending):
        return (
            f"Seat {seat} went out, but a house rule forbids that. {objection.fault().error(None)}"
        )
    return None


def _rank_fault(round: Round, side: int, cards: bytes, is_out: bool) -> Fault | None:
    """Why a side's set cannot hold one of these cards, by a demand about its rank."""
    ranks = {card.rank for card in decode(cards)}
    if round.rulebook.banks_jokers:
        ranks.discard(Rank.JOKER)
    binding = NeverLaid if is_out else NeverLaid | OnlyToGoOut
    for rule, demand in round.terms[side].demands:
        if isinstance(demand, binding) and demand.rank in ranks:
            return Objection(rule, demand.sentence).fault()
    return None


def _objection_to_going_out(round: Round, ending: Ending) -> Objection | None:
    if ending.went_out is None:
        return None
    rulebook, side = round.rulebook, round.rulebook.side_of[ending.went_out]
    sets, variant = ending.sets[side], rulebook.variant
    # A hand or a foot of only jokers that draws another goes out by itself, and no rule is asked.
    may_bank_all = rulebook.banks_jokers and not variant.discard_to_go_out
    if may_bank_all and b"".join(sets).count(JOKER) > (variant.foot_size or variant.hand_size):
        return None
    for rule, demand in round.terms[side].demands:
        lacks_books = isinstance(demand, Books) and books_lacking(demand, shapes_of(rulebook, sets))
        # A pad knows neither the turn nor the feet.
        if lacks_books or always_keeps_in(demand):
            return Objection(rule, demand.sentence)
    return out_objection(rulebook.refuse_out_rules, card_sets(sets))


def _check_suits_do_not_matter(
    round: Round, ending: Ending, others: Iterable[tuple[Rank | None, Ending]]
) -> None:
    """Refuse cards that were given with no suit, if a rule's answer depends on their suits."""
    outcome = None
    for rank, read in others:
        outcome = outcome or _outcome(round, ending)
        other = ending._replace(sets=read.sets, hands=read.hands, aside=read.aside)
        if rank and _outcome(round, other) != outcome:
            # Name the hand or the sets in which it matters, unless it takes several together.
            changes = [*_single_changes(ending, other)]
            alone = [change for change in changes if _outcome(round, change[2]) != outcome]
            where, cards, _ = (alone or changes)[0]
            raise ParseError(
                f"{where}: at this table the suit of each {rank.name.lower()} matters, "
                f"so {str(rank)!r} leaves the result in doubt. Write the card in full, as in "
                f"{decode(cards)[0]}."
            )


def _outcome(round: Round, ending: Ending) -> tuple[object, ...]:
    """Everything that house rules decide about an ending."""
    scored = scored_round(round, ending)
    result = scored.results[-1]
    is_refused = bool(_objection_to_going_out(round, ending))
    return result, scored.winners, next_dealer(round, ending, result), is_refused


def _single_changes(ending: Ending, other: Ending) -> Iterator[tuple[str, bytes, Ending]]:
    """For each hand or side that differs: its name, the other's cards, and the ending with them."""
    for name in ("hands", "sets", "aside"):
        before = getattr(ending, name)
        for place, (old, new) in enumerate(zip(before, getattr(other, name), strict=True)):
            cards = b"".join(map(without, new, old)) if name == "sets" else without(new, old)
            if cards:
                change: dict[str, Any] = {name: replace_at(before, place, new)}
                yield f"{name}[{place}]", cards, ending._replace(**change)
