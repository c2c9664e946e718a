"""Reading moves as people type them, like `meld 7 7 2`, for `PlayerView.parse`.

Suits are needed only when they matter, and no wild is put where the player may not have meant it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, islice, product

from queens._engine.board import DRAW, PLAY, Phase
from queens._engine.plan_lay import plan_lay
from queens._engine.rulebook import WILD_SET, rank_of
from queens._engine.sampling import sample_for_rules
from queens._engine.scoring import ending_of, rule_points
from queens._engine.turn import Turn
from queens._model.cards import CARDS, Card, Rank, card_words, cards_text, plural, to_set_rank
from queens._model.codes import decode, encode, replace_at, without
from queens._model.errors import ParseError, QueensError
from queens._model.moves import (
    VERBS,
    Discard,
    Lay,
    LayOff,
    Meld,
    Move,
    TakeOrLay,
    TakePile,
    normalize,
    not_a_move,
    parse_move,
)
from queens._model.refusals import Fault, IllegalMoveError, Reason
from queens._model.spoken_cards import Group, ambiguity, cards_meant, flatten, item_named, readings
from queens._variant.rule_validation import rule_fields

Moves = tuple[Move, ...]
Play = Callable[[Turn, list[list[Card]]], Moves]

# A user's rule may care about suits that the values do not, so this many choices are tried.
_MAX_CHOICES = 24


def parse_line(text: str) -> Callable[[Turn], Moves]:
    """Parse a line into a function that, given the player's turn, returns the moves it means."""
    match _parts(text):
        case "draw" | "take" | "deal" | "pass" as verb, "", None:
            return lambda _: (parse_move(verb),)
        case "pile", "", None:
            return _only_way_to_the_pile
        case "pile", cards, None:
            every = readings(cards)
            enough = [one for one in every if len(flatten(one)) >= 2] or every
            return partial(_choose_cards, DRAW, cards, enough, _take_pile)
        case "discard", cards, None | "pile":
            return partial(_choose_cards, PLAY, cards, _one_card(cards), _discard)
        case "meld" | "layoff", cards, str(onto):
            is_wild_set = onto.lower() in ("wild", "wilds", "wild set")
            play = partial(_lay_onto, None if is_wild_set else to_set_rank(onto))
            return partial(_choose_cards, PLAY, cards, readings(cards), play)
        case "meld" | "layoff" as verb, cards, None:
            is_exact = verb == "layoff" and cards.upper() in map(str, CARDS)
            lay = _lay_as_written if is_exact else _lay_as_grouped
            return partial(_choose_cards, PLAY, cards, readings(cards), lay)
    raise not_a_move(text, (verb.loose for verb in VERBS.values()))


def _parts(text: str) -> tuple[str, str, str | None]:
    """The verb, the cards, and the set that they go on."""
    line = normalize(text).strip(",. ")
    for name, verb in reversed(VERBS.items()):  # So "take pile" is tried before "take".
        if found := re.match(rf"({'|'.join([name, *verb.aliases])})([ ,]+|$)", line, re.IGNORECASE):
            cards, on, rank = line[found.end() :].partition(" on ")
            return name, cards, rank if on else None
    return "", line, None


def _one_card(text: str) -> list[list[Group]]:
    if len(card_words(text)) == 1:  # Only one can be meant, even by "kings".
        return [[[item_named(text)]]]
    if singles := [one for one in readings(text) if len(flatten(one)) == 1]:
        return singles
    raise ParseError(f"Name one card to discard, as in: {VERBS['discard'].loose}")


def _discard(turn: Turn, groups: list[list[Card]]) -> Moves:
    return (Discard(*flatten(groups)),)


def _choose_cards(
    phase: Phase, text: str, meant: list[list[Group]], play: Play, turn: Turn
) -> Moves:
    """Choose the cards from the hand. Of the text's readings, only one may be legal."""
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


def _is_held(turn: Turn, groups: list[Group]) -> bool:
    with suppress(IllegalMoveError):
        return not turn.not_in_hand_fault(encode(flatten(next(_card_choices(turn, groups)))))
    return False


def _legal_moves_for(turn: Turn, groups: list[Group], play: Play) -> Moves:
    rulebook = turn.rulebook
    suits_may_matter = play is _discard or rulebook.refuse_rules or rulebook.refuse_out_rules
    with suppress(IllegalMoveError):  # The hand lacks a rank that was named.
        for cards in islice(_card_choices(turn, groups), _MAX_CHOICES if suits_may_matter else 1):
            with suppress(IllegalMoveError):
                moves = play(turn, cards)
                if not turn.fault(moves[0]):
                    return moves
    return ()


def _card_choices(turn: Turn, groups: list[Group]) -> Iterator[list[list[Card]]]:
    """The cards that may be meant by words that each name a card or just a rank."""
    named = flatten(groups)
    cards = [item for item in named if isinstance(item, Card)]
    left = decode(without(_best_to_lay_first(turn), encode(cards)))
    ways = []
    unsuited = Counter(item for item in named if not isinstance(item, Card))
    for item, wanted in unsuited.items():
        meant = cards_meant(item)
        held = [card for card in left if card in meant]
        if len(held) < wanted:
            fault = Fault(Reason.NOT_IN_HAND, cards=meant, some_held=bool(held))
            if isinstance(item, Rank):
                fault.details["rank"] = item
            raise fault.error(None)
        if len(held) > wanted and len({_worth(turn, card) for card in set(held)}) > 1:
            raise ParseError(
                f"Name the suits, as these are not worth the same: {cards_text(held)}."
            )
        ways.append(dict.fromkeys(islice(combinations(held, wanted), 10 * _MAX_CHOICES)))
    for picks in product(*ways):
        picked = dict(zip(unsuited, map(iter, picks), strict=True))
        yield [
            [item if isinstance(item, Card) else next(picked[item]) for item in group]
            for group in groups
        ]


def _best_to_lay_first(turn: Turn) -> bytes:
    """The hand, from a card that must be laid to those that wait for the opening."""
    duties = turn.duties()
    first = duties.must_lay + without(turn.hand, duties.must_lay + duties.waiting)
    return first + without(turn.hand, first)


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
        code = encode([card])
        rival = (seat + 1) % len(ending.hands)
        hands = replace_at(ending.hands, seat, without(turn.hand, code))
        sets = replace_at(turn.tableau.sets, rulebook.slot_for(code), 3 * code)
        for other in (  # The round ends without the card, with a rival out, or with it in a set.
            ending._replace(hands=hands),
            ending._replace(hands=replace_at(hands, rival, b""), went_out=rival),
            ending._replace(hands=hands, sets=replace_at(ending.sets, turn.side, sets)),
        ):
            worth.append(rule_points(turn.board.round, other, turn.side))
    return tuple(worth)


def _take_pile(turn: Turn, groups: list[list[Card]]) -> tuple[TakeOrLay, ...]:
    """Take the pile with two of the cards, naturals if that is legal, and lay the rest on them."""
    if groups and len(groups[0]) >= 2 and any(len(group) >= 3 for group in groups[1:]):
        first = _take_pile(turn, groups[:1])  # The others are sets, as in "pile K K, A A A".
        for move in first:
            if fault := turn.fault(move):
                raise fault.error(move)
            turn = turn.after(move)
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
    kinds: dict[object, TakePile] = {}  # The first of each lot of pairs that are worth the same.
    for way in ways:
        kinds.setdefault(tuple((card.rank, _worth(turn, card)) for card in way.cards), way)
    if len(kinds) > 1 and TakePile() not in ways:  # A bare "pile" is that move, if it is legal.
        raise ParseError(f"Say which cards: {', or '.join(map(str, kinds.values()))}.")
    if ways:
        return (ways[0],)
    # If the hand has a pair that matches, whatever stops that is the reason.
    no_cards = [()] if turn.rulebook.variant.pile_by_lay_off else []
    pairs = {(one.rank, two.rank): (one, two) for one, two in combinations(decode(turn.hand), 2)}
    for move in map(TakePile, [*no_cards, *pairs.values()]):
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
    return _lay_ungrouped(turn, [card]) if turn.fault(move := LayOff(card)) else (move,)


def _lay_as_grouped(turn: Turn, groups: list[list[Card]]) -> Lays:
    longest = max(map(len, groups), default=0)
    if longest > 1 and _is_one_set(turn, groups):
        groups = [flatten(groups)]
    if len(groups) > 1 and longest > 1:
        try:
            return _lay_apart(turn, groups)
        except QueensError:
            if longest >= 3:  # With no whole set among them, as in "7 7, 2", they may be one.
                raise
    return _lay_ungrouped(turn, flatten(groups))


def _is_one_set(turn: Turn, groups: list[list[Card]]) -> bool:
    """Whether the groups are one rank and its wilds, as in "four fours and a two"."""
    is_wild = turn.rulebook.variant.is_wild
    ranks = {card.rank for card in flatten(groups) if not is_wild(card)}
    wilds = [group for group in groups if all(map(is_wild, group))]
    if len(ranks) != 1 or max(map(len, wilds), default=0) not in (1, 2):
        return False
    if turn.tableau.sets[WILD_SET]:
        raise ParseError(
            f"{cards_text(flatten(wilds))} may be meant for the {plural(*ranks)} or for the wild "
            "set. Lay the other cards first."
        )
    return True


def _lay_ungrouped(turn: Turn, cards: list[Card]) -> Lays:
    """Lay each wild with the naturals before it, or else with those after it."""
    ranks = {card.rank for card in cards}
    wilds = ranks & turn.rulebook.variant.wild_ranks
    naturals = ranks - wilds
    if len(naturals) == 1:
        return _planned(turn, cards, *naturals)
    moves = _planned(turn, cards, None)
    _check_spare_wilds(turn, cards, moves)
    if not naturals:
        return moves
    errors = []
    for by_rank in _group_by_rank(turn, cards), _group_by_rank(turn, cards[::-1])[::-1]:
        try:
            return _lay_apart(turn, by_rank)
        except IllegalMoveError as error:
            errors.append(error)
    # In "5 5 K K 2 2" each set needs a wild, and it makes no difference which.
    if not all(turn.rulebook.naturals_in(turn.board.placement(move)[1]) for move in moves):
        raise errors[0]
    if len(wilds) > 1:
        raise ParseError("It is unclear which wild goes where. Put a comma between the sets.")
    return moves


def _group_by_rank(turn: Turn, cards: list[Card]) -> list[list[Card]]:
    """Group the cards by rank, putting each wild with the natural that comes before it."""
    is_wild = turn.rulebook.variant.is_wild
    rank = next(card.rank for card in cards if not is_wild(card))
    by_rank: dict[Rank, list[Card]] = {}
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
        return _lay_ungrouped(turn, group)
    return plan_lay(turn, encode(group), ranks.pop() if ranks else group[0].rank)


def _check_spare_wilds(turn: Turn, cards: list[Card], moves: Lays) -> None:
    """Ask which set is meant, if a wild is laid off and could go on several."""
    variant = turn.rulebook.variant
    are_all_wild = all(map(variant.is_wild, cards))
    if are_all_wild and isinstance(moves[0], Meld):
        return  # They all go on the new wild set.
    for move in moves:
        if isinstance(move, LayOff) and variant.is_wild(move.card):
            places = [lay for lay in turn.lays(encode([move.card])) if isinstance(lay, LayOff)]
            if len(places) > 1:
                if are_all_wild and len(cards) >= 3 and not variant.wild_sets:
                    raise Fault(Reason.WILD_SETS_NOT_ALLOWED, card=None).error(Meld(cards[:3]))
                ranks = ", ".join(str(place.onto or place.card.rank) for place in places)
                first = "" if are_all_wild else "Lay the other cards first. "
                raise ParseError(f"{first}Say which set ({ranks}), as in: {places[-1]}")
        turn = turn.after(move)


def _planned(turn: Turn, cards: list[Card], onto: Rank | None) -> Lays:
    try:
        return plan_lay(turn, encode(cards), onto)
    except IllegalMoveError as error:
        if error.reason is not Reason.TOO_FEW_CARDS or len(cards) not in (1, 3):
            raise
        # These cards make a single move, whose own refusal is more helpful.
        move = Meld(cards) if len(cards) == 3 else LayOff(cards[0])
        fault = turn.fault(move)
        if fault and fault.reason is not Reason.SET_EXISTS:
            raise fault.error(move) from None
        raise
