"""Starting a round: its options and openings, the cut for deal, the dealer's cut and the deal."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import attrs

from queens._engine import rule_calls
from queens._engine.board import DRAW, Board, Position, Round
from queens._engine.rule_calls import Answer, ask
from queens._engine.rulebook import Rulebook, rulebook_for
from queens._engine.tableau import NO_SETS, tableau_with
from queens._engine.terms import NO_TERMS, Terms, terms_of
from queens._model import events
from queens._model.cards import CARDS, Rank
from queens._model.chance import below, shuffled, stream
from queens._model.codes import JOKER, SINGLE, decode, insert_card, sort_cards, without
from queens._model.events import EventLog
from queens._model.persistent_list import PersistentList
from queens._model.results import RoundResult
from queens._model.sets import Opening
from queens._variant.rule import RoundStart, Rule
from queens._variant.variant import Variant


class Replacement(NamedTuple):
    """A card that a seat laid aside at the deal, and the one that it drew in its place."""

    seat: int
    card: int
    drawn: int


class DealRecord(NamedTuple):
    """What happened in a deal and no longer shows. A match's first state keeps it, for events."""

    cuts: tuple[tuple[int, int], ...]  # each seat that cut for deal, with its card
    buried: bytes  # upcards that went back into the stock
    replacements: tuple[Replacement, ...]


def new_round(
    match: Rulebook,
    number: int,
    dealer: int,
    scores: tuple[int, ...],
    results: PersistentList[RoundResult],
) -> Round:
    """A new round, with its options, openings and demands but no dealer's cut yet."""
    start = RoundStart(
        variant=match.variant, round_number=number, dealer=dealer, scores=scores, rounds=results
    )
    variant, openings = round_options(match, start)
    rulebook = match if variant is match.variant else rulebook_for(variant)
    terms = round_terms(match, start, variant)
    return Round(match, rulebook, openings, terms, number, dealer, None, scores, results)


def round_options(
    match: Rulebook, start: RoundStart, answers: list[Answer] | None = None
) -> tuple[Variant, tuple[Opening, ...]]:
    """The options of a round and, by side, what it needs to open. House rules may change both."""
    for rule in match.round_options_rules:
        variant = ask(rule_calls.round_options, rule, start, answers=answers)
        start = attrs.evolve(start, variant=variant)
    openings = []
    for side in range(match.side_count):
        points = start.variant.opening_points
        for rule in match.points_to_open_rules:
            points = ask(rule_calls.points_to_open, rule, start, side, points, answers=answers)
        openings.append(Opening(points, start.variant.opening_sets))
    return start.variant, tuple(openings)


def round_terms(
    match: Rulebook, start: RoundStart, in_force: Variant, answers: list[Answer] | None = None
) -> tuple[Terms, ...]:
    """By side, what house rules demand of it. `in_force` has the options of the round."""
    if not match.demands_rules:
        return (NO_TERMS,) * match.side_count
    start = attrs.evolve(start, variant=in_force)
    return tuple(
        terms_of(
            (rule, demand)
            for rule in match.demands_rules
            for demand in ask(rule_calls.demands, rule, start, side, answers=answers)
        )
        for side in range(match.side_count)
    )


def at_the_deal(
    scores: tuple[int, ...], results: PersistentList[RoundResult], is_scored: bool
) -> tuple[tuple[int, ...], PersistentList[RoundResult]]:
    """The scores and results as they were when the round on the table was dealt."""
    if not (is_scored and results):
        return scores, results
    sides = zip(scores, results[-1].sides, strict=True)
    return tuple(score - side.total for score, side in sides), results.without_last()


def start_of(board: Board) -> RoundStart:
    """The `RoundStart` that house rules were given when this round was dealt."""
    round = board.round
    scores, results = at_the_deal(round.scores, round.results, not board.in_play)
    return RoundStart(
        variant=round.match_rulebook.variant,
        round_number=round.number,
        dealer=round.dealer,
        scores=scores,
        rounds=results,
    )


def rules_changing(option: str, start: RoundStart) -> Iterator[Rule]:
    """The rules that change one option in a round."""
    answers: list[Answer] = []
    round_options(rulebook_for(start.variant), start, answers)
    value = getattr(start.variant, option)
    for answer in answers:
        if isinstance(answer.value, Variant) and getattr(answer.value, option) != value:
            value = getattr(answer.value, option)
            yield answer.rule


def cut_for_deal(rulebook: Rulebook, seed: int) -> tuple[int, tuple[tuple[int, int], ...]]:
    """The first dealer, and the cuts that chose it."""
    cuts: list[tuple[int, int]] = []
    seats = list(range(rulebook.variant.players))
    while len(seats) > 1:
        ranks: dict[int, int] = {}
        waiting = deque(seats)
        while waiting:
            card = rulebook.deck[below(len(rulebook.deck), seed, f"dealer/{len(cuts)}")]
            cuts.append((waiting[0], card))
            if card != JOKER:
                ranks[waiting.popleft()] = _cut_rank(card)
        seats = [seat for seat in seats if ranks[seat] == max(ranks.values())]
    return seats[0], tuple(cuts)


def cards_needed(variant: Variant) -> int:
    """How many cards make an exact cut."""
    dealt = variant.players * (variant.hand_size + variant.foot_size)
    return dealt + 1 if variant.cut_includes_upcard else dealt


def dealers_cut(rulebook: Rulebook, seed: int, round_number: int) -> int | None:
    variant = rulebook.variant
    if not variant.cut_bonus:
        return None
    fewest = max(1, cards_needed(variant) - variant.cut_spread)
    most = min(len(rulebook.deck), cards_needed(variant) + variant.cut_spread)
    return fewest + below(most - fewest + 1, seed, f"{round_number}/cut")


def shuffled_deck(rulebook: Rulebook, seed: int, round_number: int) -> bytes:
    return shuffled(rulebook.deck, seed, f"{round_number}/shuffle")


def deal(round: Round, deck: bytes, seed: int) -> tuple[Position, DealRecord]:
    """Deal a round. Return its first position, and what its events need besides."""
    rulebook, variant = round.rulebook, round.rulebook.variant
    players, first = variant.players, (round.dealer + 1) % variant.players
    hands, deck = _deal_out(deck, players, first, variant.hand_size)
    feet, deck = _deal_out(deck, players, first, variant.foot_size)
    aside = [b""] * rulebook.side_count
    replacements = []
    for seat in [*range(first, players), *range(first)]:
        # A variant is valid only if its deck has enough cards for this.
        while card := rulebook.aside_in(hands[seat])[:1]:
            side = rulebook.side_of[seat]
            replacements.append(Replacement(seat, card[0], deck[0]))
            aside[side] = sort_cards(aside[side] + card)
            hands[seat] = insert_card(without(hands[seat], card), deck[0])
            deck = deck[1:]
    buried, pile, stock = _turn_upcard(round, deck, seed)
    foot_sizes = (variant.foot_size,) * players
    board = empty_board(round)._replace(pile=pile, foot_sizes=foot_sizes, aside=tuple(aside))
    position = Position(board, tuple(hands), tuple(feet), stock, seed)
    return position, DealRecord((), buried, tuple(replacements))


def empty_board(round: Round) -> Board:
    """The board of a round's first turn, with no cards on it."""
    rulebook, players = round.rulebook, round.rulebook.variant.players
    return Board(
        round=round,
        phase=DRAW,
        to_move=(round.dealer + 1) % players,
        turns_played=0,
        tableaus=(tableau_with(rulebook, NO_SETS),) * rulebook.side_count,
        pile=b"",
        taken=None,
        known=(b"",) * players,
        history=PersistentList() if rulebook.remembers else None,
        foot_sizes=(0,) * players,
        aside=(b"",) * rulebook.side_count,
    )


def _deal_out(deck: bytes, players: int, first: int, each: int) -> tuple[list[bytes], bytes]:
    """Deal one card at a time, from seat `first` on. Return each seat's cards, and the rest."""
    dealt = players * each
    cards = [
        sort_cards(deck[(seat - first) % players : dealt : players]) for seat in range(players)
    ]
    return cards, deck[dealt:]


def deal_next(scored: Board, seed: int, log: EventLog | None) -> Position:
    """Deal the round after a scored one. The seat to move on its board is the dealer."""
    last = scored.round
    round = new_round(
        last.match_rulebook, last.number + 1, scored.to_move, last.scores, last.results
    )
    rulebook, number = round.rulebook, round.number
    if (cut := dealers_cut(rulebook, seed, number)) is not None:
        round = attrs.evolve(round, cut=cut)
    position, record = deal(round, shuffled_deck(rulebook, seed, number), seed)
    if log:
        log_deal(log, position, record)
    return position


def log_deal(log: EventLog, position: Position, record: DealRecord) -> None:
    round, pile = position.board.round, position.board.pile
    for seat, card in record.cuts:
        log.add(events.CutForDeal, seat=seat, card=CARDS[card])
    if round.cut is not None:
        needed = cards_needed(round.rulebook.variant)
        log.add(events.DealerCut, seat=round.dealer, cut=round.cut, needed=needed)
    hand = b"" if log.viewer is None else position.hands[log.viewer]
    for seat, card, drawn in reversed(record.replacements):
        if seat == log.viewer:  # Back to the hand as it was dealt.
            hand = insert_card(without(hand, SINGLE[drawn]), card)
    log.add(
        events.Dealt,
        seat=round.dealer,
        round_number=round.number,
        hand=decode(hand),
        upcard=CARDS[pile[-1]],
    )
    for seat, card, drawn in record.replacements:
        log.add(events.LaidAside, seat=seat, card=CARDS[card])
        log_draw(log, seat, SINGLE[drawn])
    for card in record.buried:
        is_aside = card in round.rulebook.aside
        log.add(events.UpcardBuried, card=CARDS[card], is_aside=is_aside)
    for card in pile[:-1]:
        log.add(events.UpcardCovered, card=CARDS[card])


def log_draw(log: EventLog, seat: int, cards: bytes) -> None:
    """Report cards from the stock, which only the seat that drew them may see."""
    for card in decode(cards):
        log.add(events.Drew, seat=seat, card=card if log.viewer == seat else None)


def _turn_upcard(round: Round, rest: bytes, seed: int) -> tuple[bytes, bytes, bytes]:
    """From the cards left after the deal: those that are buried, the pile and the stock."""
    rulebook = round.rulebook
    from_natural = rest.lstrip(rulebook.wilds + rulebook.aside)
    passed_over = rest.removesuffix(from_natural)
    if rulebook.variant.cover_wild_upcard:
        turned = min(len(passed_over) + 1, len(rest) - 1)  # The stock keeps at least one card.
        return b"", rest[:turned], rest[turned:]
    if not (rulebook.variant.bury_wild_upcard and passed_over and from_natural):
        return b"", rest[:1], rest[1:]
    stock = bytearray(from_natural[1:])
    numbers = stream(seed, f"{round.number}/bury", len(passed_over))
    for card, number in zip(passed_over, numbers, strict=True):
        stock.insert(number % (len(stock) + 1), card)
    return passed_over, from_natural[:1], bytes(stock)


def _cut_rank(card: int) -> int:
    """A card's rank in the cut for deal. The ace is high, so the two, which sorts later, is low."""
    rank = CARDS[card].rank
    return -1 if rank is Rank.TWO else rank._place
