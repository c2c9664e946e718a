"""The most that a hand can lay in one turn, towards an opening.

Nothing is tried move by move. Once a side has a set, the order of its lays no longer matters: each
rank can go down in only a few ways, and the ranks compete only for the wilds.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from queens._engine.opening import Spread
from queens._engine.rulebook import SLOTS, WILD_SET, Rulebook
from queens._engine.table import wants_of_no_set, wilds_allowed
from queens._model.codes import JOKER, SINGLE, in_order, rank_groups
from queens._model.sets import Opening


class _Group(NamedTuple):
    """The cards of one rank, or the wilds."""

    laid: bytes  # its set
    held: bytes
    on_offer: bytes = b""  # The unseen ones, dearest first, that hidden cards may be.


class _Way(NamedTuple):
    """One way to lay the naturals of some ranks: all that it means for the other cards."""

    new_sets: int = 0
    wilds_needed: int = 0  # to start those sets
    wild_room: int = 0  # How many wilds can go down, those that are needed included.
    keeps_a_card: bool = False  # for the discard
    hidden_used: int = 0


class _Gain(NamedTuple):
    points: int = 0
    picked: bytes = b""


def best_opening(rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes) -> Spread:
    """The most that a side can have this turn: first as many sets as it needs, then points."""
    return _solved(rulebook, sets, hand, by_value=True)


def can_open(rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, needed: Opening) -> bool:
    """Whether the hand can complete the opening. Values count only where points are needed."""
    return _solved(rulebook, sets, hand, by_value=needed.points > 0).is_enough(needed)


def best_with_hidden(
    rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, unseen: bytes, hidden: int
) -> Spread:
    """`best_opening` if the hand had so many `hidden` cards more, the best of those `unseen`."""

    def own(cards: bytes, slot: int) -> bytes:
        return _dearest_first(rulebook, bytes(c for c in cards if rulebook.slot_of[c] == slot))

    groups = [_Group(sets[slot], own(hand, slot), own(unseen, slot)[:hidden]) for slot in SLOTS]
    return _best(rulebook, tuple(groups[:WILD_SET]), groups[WILD_SET], hidden)


@lru_cache(maxsize=1 << 10)
def _solved(rulebook: Rulebook, sets: tuple[bytes, ...], hand: bytes, by_value: bool) -> Spread:
    """Which rank is which makes no difference. It is left out, so that most hands hit a cache."""
    shape, wilds = partial(_shape, rulebook, by_value), rulebook.wilds_in(hand)
    naturals, groups = in_order(rulebook.naturals_in(hand)), []
    for slot, laid in enumerate(sets[:WILD_SET]):
        if laid:
            rest = naturals.translate(None, rulebook.cards_of[slot])
            groups.append(shape(laid, naturals.translate(None, rest)))
            naturals = rest
    fewest = 3 - min(len(wilds), wants_of_no_set(rulebook, True).most_wilds)
    for held in rank_groups(naturals, fewest):
        groups.append(shape(b"", held))
        naturals = naturals.translate(None, held)
    # What is left can start no set. Jokers may yet go down singly, and any other be the discard.
    if JOKER in naturals:
        groups.append(shape(b"", SINGLE[JOKER] * naturals.count(JOKER)))
    if rulebook.variant.discard_to_go_out:
        groups.append(shape(b"", naturals.replace(SINGLE[JOKER], b"")[:1]))
    return _recall_best(rulebook, tuple(sorted(groups)), shape(sets[WILD_SET], wilds))


@lru_cache(maxsize=1 << 13)
def _shape(rulebook: Rulebook, by_value: bool, laid: bytes, held: bytes) -> _Group:
    """The group, with each card replaced by the first that the solver cannot tell from it."""
    if not by_value and len(laid) >= 3 and rulebook.naturals_in(laid):
        # A set that is down counts once, whatever it holds, and one more card can be the discard.
        laid = rulebook.naturals[:1] * 3
        held = held[:1] if rulebook.variant.discard_to_go_out else b""
    alike = _alike(rulebook, by_value)
    return _Group(in_order(laid.translate(alike)), in_order(held.translate(alike)))


@lru_cache(maxsize=128)
def _alike(rulebook: Rulebook, by_value: bool) -> bytes:
    """A table that turns each card into the first wild, joker or other natural of its value."""
    cards = enumerate(rulebook.values)
    kinds = [(card in rulebook.wilds, card == JOKER, by_value and value) for card, value in cards]
    return bytes(map(kinds.index, kinds)).ljust(256, b"\0")


def _best(rulebook: Rulebook, ranks: tuple[_Group, ...], wilds: _Group, hidden: int = 0) -> Spread:
    needed, table = rulebook.variant.opening_sets, [group.laid for group in (*ranks, wilds)]
    sets, points = sum(len(laid) >= 3 for laid in table), rulebook.value(b"".join(table))
    spreads = [Spread(min(sets, needed), points)]
    most_wilds = len(wilds.held + wilds.on_offer)
    for way, gain in _ways_for_all_ranks(rulebook, ranks, most_wilds, hidden).items():
        # The hidden cards that are left are wilds, as far as there are any.
        picked = wilds.on_offer[: hidden - way.hidden_used]
        spare = _dearest_first(rulebook, wilds.held + picked)
        if not way.keeps_a_card and way.hidden_used + len(picked) == hidden:
            if not spare:
                continue
            spare = spare[:-1]  # The cheapest is the discard.
        for more in _with_wilds(rulebook, bool(wilds.laid), way, spare):
            count = min(sets + way.new_sets + more.sets, needed)
            spreads.append(Spread(count, points + gain.points + more.points, gain.picked + picked))
    return max(spreads)


_recall_best = lru_cache(maxsize=1 << 14)(_best)


def _ways_for_all_ranks(
    rulebook: Rulebook, ranks: tuple[_Group, ...], wilds: int, hidden: int
) -> dict[_Way, _Gain]:
    """Rank by rank. Of the choices that mean the same for the other cards, the best is kept."""
    best = {_Way(keeps_a_card=not rulebook.variant.discard_to_go_out): _Gain()}
    for group in filter(any, ranks):
        choices = _ways_for_rank(rulebook, group)
        so_far, best = best, {}
        for way, gain in so_far.items():
            for choice, more in choices:
                needed = way.wilds_needed + choice.wilds_needed
                used = way.hidden_used + choice.hidden_used
                if needed > wilds or used > hidden:
                    continue
                room = min(way.wild_room + choice.wild_room, wilds)
                keeps = way.keeps_a_card or choice.keeps_a_card
                both = _Way(way.new_sets + choice.new_sets, needed, room, keeps, used)
                points = gain.points + more.points
                if both not in best or best[both].points < points:
                    best[both] = _Gain(points, gain.picked + more.picked)
    return best


@lru_cache(maxsize=1 << 12)
def _ways_for_rank(rulebook: Rulebook, group: _Group) -> tuple[tuple[_Way, _Gain], ...]:
    """How the naturals of one rank can go down."""
    laid, held, on_offer = group
    wilds_laid = len(rulebook.wilds_in(laid))

    def room(added: int) -> int:
        return wilds_allowed(rulebook, len(laid) - wilds_laid + added) - wilds_laid

    is_down, most_wilds = len(laid) >= 3, wants_of_no_set(rulebook, opened=True).most_wilds
    can_lay_off = bool(laid) or (rulebook.lays_single_jokers and JOKER in held + on_offer)
    lay_none = _Way(wild_room=room(0) if is_down else 0, keeps_a_card=bool(held))
    ways = [(lay_none, _Gain())]
    for used in range(len(on_offer) + 1):
        cards = _dearest_first(rulebook, held + on_offer[:used])
        for keeps in (False, True) if cards and rulebook.variant.discard_to_go_out else (False,):
            going = cards[:-1] if keeps else cards
            gain = _Gain(rulebook.value(going), on_offer[:used])
            way = _Way(wild_room=room(len(going)), keeps_a_card=keeps, hidden_used=used)
            if can_lay_off:
                ways.append((way if is_down else way._replace(wild_room=0), gain))
            # A meld needs a natural. With none, only two jokers on the table can take a wild.
            needed = max(0, 3 - len(laid) - len(going))
            if not is_down and needed <= most_wilds and (going or len(laid) == 2):
                ways.append((way._replace(new_sets=1, wilds_needed=needed), gain))
    return tuple(ways)


def _with_wilds(
    rulebook: Rulebook, has_wild_set: bool, way: _Way, wilds: bytes
) -> Iterator[Spread]:
    """What the wilds, dearest first, can add to a way of laying the naturals."""
    spare = len(wilds) - way.wilds_needed
    if spare >= 3 and not has_wild_set and wants_of_no_set(rulebook, opened=True).new_wild_set:
        yield Spread(1, rulebook.value(wilds))
    if spare >= 0:
        yield Spread(0, rulebook.value(wilds if has_wild_set else wilds[: way.wild_room]))


def _dearest_first(rulebook: Rulebook, cards: bytes) -> bytes:
    return bytes(sorted(cards, key=rulebook.values.__getitem__, reverse=True))
