"""Moves as people type them: `meld 7 7 2`, with suits only when they matter."""

import re

from queens import (
    Card,
    Deal,
    Discard,
    Draw,
    LayOff,
    Move,
    ParseError,
    PlayerView,
    QueensError,
    Rank,
    TakePile,
    TakeTop,
)

HELP = """\
draw              (d) draw from the stock
take              (t) take the top card of the pile
pile 7 7          (p) take the whole pile with these two cards
meld 7 7 7 2      (m) lay cards: a new set, or more for your side's sets
layoff 2 on K     (l) the same, with the set for a wild named
discard 9         (x) discard, which ends your turn
deal                  deal the next round
Name a suit when it matters: QS, 10H. JK is a joker.
hint, moves, table, score, rules, help, quit"""


def typed_moves(view: PlayerView, line: str) -> tuple[Move, ...]:
    """The moves that a line asks for. Whether they are legal is for the engine to say."""
    match line.lower().replace(",", " ").split():
        case ["draw" | "d"]:
            return (Draw(),)
        case ["take" | "t"]:
            return (TakeTop(),)
        case ["deal"]:
            return (Deal(),)
        case ["pile" | "p"] | ["take", "pile"]:
            return (_only_way_to_the_pile(view),)
        case ["pile" | "p", *cards]:
            return (TakePile(_pick(view, cards)),)
        case ["discard" | "x", card]:
            return (Discard(*_pick(view, [card])),)
        case ["meld" | "m" | "layoff" | "lay" | "l", *cards, "on" | "onto", rank]:
            return view.plan_lay(_pick(view, cards), re.sub(r"(?<=\d)s$", "", rank))
        case ["meld" | "m" | "layoff" | "lay" | "l", *cards]:
            return _lay(view, _pick(view, cards))
        case ["discard" | "x", *_]:
            raise QueensError("Name one card to discard, as in: discard 9")
    raise QueensError("That is not a move. Type help to see how moves are written.")


def _pick(view: PlayerView, words: list[str]) -> list[Card]:
    """Cards for words that each name a card or just a rank."""
    named = [_card_or_rank(word) for word in words]
    cards = [item for item in named if isinstance(item, Card)]
    # The card just taken comes last, as it may be barred from the discard.
    left = sorted(view.hand, key=lambda card: card == view.taken)
    for card in cards:
        if card in left:
            left.remove(card)
    for rank in dict.fromkeys(item for item in named if isinstance(item, Rank)):
        held, wanted = [card for card in left if card.rank is rank], named.count(rank)
        if len(held) < wanted:
            raise QueensError(f"You do not hold {'enough of' if held else 'any'} rank {rank}.")
        if len(held) > wanted and len(set(map(view.variant.value, held))) > 1:
            choices = " ".join(map(str, sorted(held)))
            raise QueensError(f"Name the suits, as these are not worth the same: {choices}.")
        cards += held[:wanted]
    return cards


def _card_or_rank(word: str) -> Card | Rank:
    try:
        return Rank(word)
    except ParseError:
        return Card.parse(word)


def _lay(view: PlayerView, cards: list[Card]) -> tuple[Move, ...]:
    moves = view.plan_lay(cards)
    if all(isinstance(move, LayOff) and view.variant.is_wild(move.card) for move in moves):
        places = [m for m in view.legal_moves() if isinstance(m, LayOff) and m.card == cards[0]]
        if len(places) > 1:
            ranks = ", ".join(str(move.onto or move.card.rank) for move in places)
            raise QueensError(f"Say which set ({ranks}), as in: {places[-1]}")
    return moves


def _only_way_to_the_pile(view: PlayerView) -> Move:
    ways = [move for move in view.legal_moves() if isinstance(move, TakePile)]
    kinds = {tuple((c.rank, view.variant.value(c)) for c in way.cards): way for way in ways}
    if len(kinds) > 1:
        raise QueensError(f"Say which cards: {', or '.join(map(str, kinds.values()))}.")
    # With no way, any two cards will get the engine to say why.
    top = [card.rank for card in view.pile[-1:]]
    likeliest = sorted(view.hand, key=lambda card: card.rank not in top)
    return ways[0] if ways else TakePile((likeliest * 2)[:2])
