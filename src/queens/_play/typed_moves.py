"""Reading moves as people type them, like `meld 7 7 2`, for `PlayerView.parse`.

Suits are needed only when they matter, and no wild is put where the player may not have meant it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, product
from typing import cast

from queens._engine.board import DRAW, PLAY, Phase
from queens._engine.plan_lay import plan_lay
from queens._engine.rulebook import WILD_SET, rank_of
from queens._engine.sampling import sample_for_rules
from queens._engine.scoring import ending_of, rule_points
from queens._engine.turn import Turn
from queens._model.cards import (
    CARDS,
    Card,
    Rank,
    card_words,
    cards_text,
    plural,
    to_rank_or_card,
    to_set_rank,
)
from queens._model.codes import decode, encode, replace_at, without
from queens._model.errors import ParseError, QueensError
from queens._model.moves import (
    VERBS,
    Deal,
    Discard,
    Draw,
    Lay,
    LayOff,
    Meld,
    Move,
    Pass,
    TakeOrLay,
    TakePile,
    TakeTop,
    normalize,
    not_a_move,
)
from queens._model.refusals import Fault, IllegalMoveError, Reason
from queens._model.spoken_cards import Group, ambiguity, flatten, readings
from queens._variant.rule_validation import rule_fields

Moves = tuple[Move, ...]
Play = Callable[[Turn, list[list[Card]]], Moves]

# A user's rule may care about suits that the values do not, so this many choices are tried.
_MAX_CHOICES = 24


def parse_line(text: str) -> Callable[[Turn], Moves]:
    """Parse a line into a function that, given the player's turn, returns the moves it means."""
    match _parts(text):
        case "draw", "", None:
            return lambda _: (Draw(),)
        case "take", "", None:
            return lambda _: (TakeTop(),)
        case "deal", "", None:
            return lambda _: (Deal(),)
        case "pass", "", None:
            return lambda _: (Pass(),)
        case "pile", "", None:
            return _only_way_to_the_pile
        case "pile", cards, None:
            every = readings(cards)
            enough = [one for one in every if len(flatten(one)) >= 2] or every
            return _choose_cards(DRAW, cards, enough, _take_pile)
        case "discard", cards, None | "pile":
            return _choose_cards(
                PLAY, cards, _one_card(cards), lambda _, one: (Discard(*flatten(one)),)
            )
        case "meld" | "layoff", cards, str(onto):
            is_wild_set = onto.lower() in ("wild", "wilds", "wild set")
            play = partial(_lay_onto, None if is_wild_set else to_set_rank(onto))
            return _choose_cards(PLAY, cards, readings(cards), play)
        case "meld" | "layoff" as verb, cards, None:
            every = readings(cards)
            is_full = [isinstance(one, Card) or one is Rank.JOKER for one in flatten(every[0])]
            is_exact = verb == "layoff" and is_full == [True]
            lay = _lay_as_written if is_exact else _lay_as_grouped
            return _choose_cards(PLAY, cards, every, lay)
    raise not_a_move(text, (verb.loose for verb in VERBS.values()))


def _parts(text: str) -> tuple[str, str, str | None]:
    """The verb, the cards, and the set that they go on."""
    line = normalize(text).strip(", ")
    for name, verb in reversed(VERBS.items()):  # So "take pile" is tried before "take".
        if found := re.match(rf"({'|'.join([name, *verb.aliases])})([ ,]+|$)", line, re.IGNORECASE):
            cards, on, rank = line[found.end() :].partition(" on ")
            return name, cards, rank if on else None
    return "", line, None


def _one_card(text: str) -> list[list[Group]]:
    if len(card_words(text)) == 1:  # Only one can be meant, even by "kings".
        return [[[to_rank_or_card(text)]]]
    if singles := [one for one in readings(text) if len(flatten(one)) == 1]:
        return singles
    raise ParseError(f"Name one card to discard, as in: {VERBS['discard'].loose}")


def _choose_cards(
    phase: Phase, text: str, meant: list[list[Group]], play: Play
) -> Callable[[Turn], Moves]:
    """Choose the cards from the hand. Of the text's readings, only one may be legal."""

    def read(turn: Turn) -> Moves:
        try:
            legal = {moves: one for one in meant if (moves := _legal_moves_for(turn, one, play))}
            if len(legal) > 1:
                raise ambiguity(text, [*legal.values()])
            if legal:
                return next(iter(legal))
            likeliest = max(reversed(meant), key=lambda groups: _is_held(turn, groups))
            return play(turn, next(_card_choices(turn, likeliest)))  # To say why it is illegal.
        except QueensError:
            if fault := turn.phase_fault(phase):  # That matters more than what is in the hand.
                raise fault.error(None) from None
            raise

    return read


def _is_held(turn: Turn, groups: list[Group]) -> bool:
    with suppress(IllegalMoveError):
        return not turn.not_in_hand_fault(encode(flatten(next(_card_choices(turn, groups)))))
    return False


def _legal_moves_for(turn: Turn, groups: list[Group], play: Play) -> Moves:
    with suppress(IllegalMoveError):  # The hand lacks a rank that was named.
        for cards in islice(_card_choices(turn, groups), _MAX_CHOICES):
            with suppress(IllegalMoveError):
                if not turn.fault((moves := play(turn, cards))[0]):
                    return moves
    return ()


def _card_choices(turn: Turn, groups: list[Group]) -> Iterator[list[list[Card]]]:
    """The cards that may be meant by words that each name a card or just a rank."""
    named = flatten(groups)
    cards = [item for item in named if isinstance(item, Card)]
    left = decode(without(turn.hand, encode(cards)))
    ways = []
    for rank, wanted in Counter(item for item in named if isinstance(item, Rank)).items():
        held = [card for card in left if card.rank is rank]
        if len(held) < wanted:
            every = tuple(card for card in CARDS if card.rank is rank)
            fault = Fault(Reason.NOT_IN_HAND, cards=every, some_held=bool(held), rank=rank)
            raise fault.error(None)
        if len(held) > wanted and len({_worth(turn, card) for card in set(held)}) > 1:
            raise ParseError(
                f"Name the suits, as these are not worth the same: {cards_text(held)}."
            )
        ways.append(dict.fromkeys(islice(combinations(held, wanted), 10 * _MAX_CHOICES)))
    for picks in product(*ways):
        picked = {pick[0].rank: iter(pick) for pick in picks}
        yield [
            [item if isinstance(item, Card) else next(picked[item]) for item in group]
            for group in groups
        ]


def _worth(turn: Turn, card: Card) -> tuple[object, ...]:
    """What may set a card of the hand apart from the others of its rank.

    That is its value, the rules' fields that name it, and the rules' points for it, held or laid.
    """
    rulebook, seat = turn.rulebook, turn.board.to_move
    worth: list[object] = [rulebook.variant.value(card)]
    for rule in rulebook.variant.rules:
        for field in rule_fields(type(rule)).values():
            value = getattr(rule, field.attribute)
            worth.append(card in value if isinstance(value, tuple | frozenset) else card == value)
    if rulebook.score_rules:
        ending = ending_of(sample_for_rules(turn), None, None)
        code, rival = encode([card]), (seat + 1) % len(ending.hands)
        hands = replace_at(ending.hands, seat, without(turn.hand, code))
        sets = replace_at(turn.tableau.sets, rulebook.slot_for(code), 3 * code)
        for other in (
            ending._replace(hands=hands),
            ending._replace(hands=replace_at(hands, rival, b""), went_out=rival),
            ending._replace(hands=hands, sets=replace_at(ending.sets, turn.side, sets)),
        ):
            worth.append(rule_points(turn.board.round, other, turn.side))
    return tuple(worth)


def _take_pile(turn: Turn, groups: list[list[Card]]) -> Moves:
    """Take the pile with two of the cards, naturals if that is legal, and lay the rest on them."""
    if len(groups[0] if groups else ()) >= 2 and any(len(group) >= 3 for group in groups[1:]):
        first = _take_pile(turn, groups[:1])  # The others are sets, as in "pile K K, A A A".
        for move in first:
            if fault := turn.fault(move):
                raise fault.error(move)
            turn = turn.after(cast(TakeOrLay, move))
        return (*first, *_lay_apart(turn, groups[1:]))
    cards = sorted(flatten(groups), key=turn.rulebook.variant.is_wild)
    if len(cards) <= 2:
        return (TakePile(cards),)
    if fault := turn.not_in_hand_fault(encode(cards)):
        raise fault.error(None)
    pairs = [*map(TakePile, combinations(cards, 2))]
    take = next((pair for pair in pairs if not turn.fault(pair)), pairs[0])
    if fault := turn.fault(take):
        raise fault.error(take)
    slot, _ = turn.board.placement(take)
    rest = without(encode(cards), encode(take.cards))
    onto = rank_of(slot) or CARDS[rest[-1]].rank  # Any wild rank names the wild set.
    return (take, *plan_lay(turn.after(take), rest, onto))


def _only_way_to_the_pile(turn: Turn) -> Moves:
    if fault := turn.phase_fault(DRAW):
        raise fault.error(None)
    ways = [move for move in turn.legal_moves() if isinstance(move, TakePile)]
    kinds = {tuple((c.rank, _worth(turn, c)) for c in way.cards): way for way in ways[::-1]}
    if len(kinds) > 1 and TakePile() not in ways:  # A bare "pile" is that move, if it is legal.
        raise ParseError(
            f"Say which cards: {', or '.join(str(way) for way in ways if way in kinds.values())}."
        )
    if ways:
        return (ways[0],)
    # If the hand has a pair that matches, whatever stops that is the reason.
    no_cards = [()] if turn.rulebook.variant.pile_by_lay_off else []
    for move in map(TakePile, [*no_cards, *combinations(decode(turn.hand), 2)]):
        if (fault := turn.fault(move)) and fault.reason is not Reason.PILE_NEEDS_PAIR:
            raise fault.error(move)
    raise turn.pile_fault().error(None)


Lays = tuple[Lay, ...]


def _lay_onto(rank: Rank | None, turn: Turn, groups: list[list[Card]]) -> Lays:
    """Lay the cards on the set of a rank, or for None on the wild set."""
    cards = flatten(groups)
    if rank is None and not all(map(turn.rulebook.variant.is_wild, cards)):
        raise ParseError("Only wilds can go on the wild set.")
    return plan_lay(turn, encode(cards), rank or next((card.rank for card in cards), None))


def _lay_as_written(turn: Turn, groups: list[list[Card]]) -> Lays:
    """A legal move's text means that move, so "layoff 2C" is for the wild set if there is one."""
    [[card]] = groups
    return _lay(turn, [card]) if turn.fault(move := LayOff(card)) else (move,)


def _lay_as_grouped(turn: Turn, groups: list[list[Card]]) -> Lays:
    longest = max(map(len, groups), default=0)
    if longest > 1 and _is_one_set(turn, groups):
        groups = [flatten(groups)]
    if groups[1:] and longest > 1:
        try:
            return _lay_apart(turn, groups)
        except QueensError:
            if longest >= 3:  # With no whole set among them, as in "7 7, 2", they may be one.
                raise
    moves = _lay(turn, flatten(groups))
    if len(by_rank := _group_by_rank(turn, flatten(groups))) > 1:
        with suppress(QueensError):
            return _lay_apart(turn, by_rank)
    return moves


def _is_one_set(turn: Turn, groups: list[list[Card]]) -> bool:
    """Whether the groups are one rank and a wild or two, as in "four fours and a two"."""
    is_wild = turn.rulebook.variant.is_wild
    ranks = {card.rank for card in flatten(groups) if not is_wild(card)}
    wilds = flatten([group for group in groups if all(map(is_wild, group))])
    if len(ranks) != 1 or len(wilds) not in (1, 2):
        return False
    if turn.tableau.sets[WILD_SET]:
        raise ParseError(
            f"{cards_text(wilds)} may be meant for the {plural(*ranks)} or for the wild set. "
            "Lay the other cards first."
        )
    return True


def _group_by_rank(turn: Turn, cards: list[Card]) -> list[list[Card]]:
    """Group the cards by rank, putting each wild with the natural that was typed before it."""
    is_wild = turn.rulebook.variant.is_wild
    rank = next((card.rank for card in cards if not is_wild(card)), None)
    by_rank: dict[Rank | None, list[Card]] = {}
    for card in cards:
        rank = rank if is_wild(card) else card.rank
        by_rank.setdefault(rank, []).append(card)
    return list(by_rank.values())


def _lay_apart(turn: Turn, groups: list[list[Card]]) -> Lays:
    """Lay each group on a set of its own. One may have to wait until another has opened."""
    moves: list[Lay] = []
    waiting = list(groups)
    while waiting:
        errors = []
        for group in waiting:
            try:
                laid = _lay_together(turn, group)
                break
            except IllegalMoveError as error:
                errors.append(error)
        else:
            raise errors[0]
        waiting.remove(group)
        moves += laid
        for move in laid:
            turn = turn.after(move)
    return tuple(moves)


def _lay_together(turn: Turn, group: list[Card]) -> Lays:
    ranks = {card.rank for card in group if not turn.rulebook.variant.is_wild(card)}
    if len(ranks) > 1:
        return _lay_as_grouped(turn, [group])
    return plan_lay(turn, encode(group), ranks.pop() if ranks else group[0].rank)


def _lay(turn: Turn, cards: list[Card]) -> Lays:
    """Lay the cards. A spare wild joins their set; if that is not clear, ask which set is meant."""
    moves, is_wild = _planned(turn, cards), turn.rulebook.variant.is_wild
    spare = [isinstance(move, LayOff) and is_wild(move.card) for move in moves]
    slots = [turn.board.placement(move)[0] for move in moves]
    if all(spare) or len(set(slots)) > 1:
        for move, is_spare in zip(moves, spare, strict=True):
            _, card = turn.board.placement(move)
            places = [lay for lay in turn.lays(card) if isinstance(lay, LayOff)] if is_spare else []
            if len(places) > 1:
                if all(spare) and len(cards) >= 3 and not turn.rulebook.variant.wild_sets:
                    raise Fault(Reason.WILD_SETS_NOT_ALLOWED, card=None).error(Meld(cards[:3]))
                ranks = ", ".join(str(place.onto or place.card.rank) for place in places)
                alone = "" if all(spare) else "Lay the other cards first. "
                raise ParseError(f"{alone}Say which set ({ranks}), as in: {places[-1]}")
            turn = turn.after(move)
    return moves


def _planned(turn: Turn, cards: list[Card]) -> Lays:
    try:
        return plan_lay(turn, encode(cards), None)
    except IllegalMoveError as error:
        if error.reason is not Reason.TOO_FEW_CARDS or len(cards) not in (1, 3):
            raise
        # These cards make a single move, whose own refusal is more helpful.
        move = Meld(cards) if len(cards) == 3 else LayOff(cards[0])
        fault = turn.fault(move)
        is_clearer = fault and fault.reason is not Reason.SET_EXISTS
        raise (fault.error(move) if fault and is_clearer else error) from None
