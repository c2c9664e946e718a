"""Four family rules that no option covers, and a table that plays them all."""

import attrs

from queens import Card, Discard, Move, PlayerView, Rank, RoundEnd, Rule, Variant

QUEEN_OF_SPADES = Card.parse("QS")


@attrs.frozen
class NoEarlyQueens(Rule):
    """No queen may be discarded while the stock is large."""

    stock: int = 20
    may_give_way = True  # A hand of only queens may discard one after all.

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        is_queen = isinstance(move, Discard) and move.card.rank is Rank.QUEEN
        if is_queen and view.stock_size > self.stock:
            return "It is too early to discard a queen."
        return None

    def describe(self) -> str:
        return f"No queen may be discarded while the stock has more than {self.stock} cards."


@attrs.frozen
class CaughtQueen(Rule):
    """A queen of spades that is charged to your side costs double."""

    def score(self, end: RoundEnd, side: int) -> int:
        if not end.result.sides[side].held:  # The side that went out is not charged.
            return 0
        hands = end.hands[side :: end.variant.side_count]
        caught = sum(hand.count(QUEEN_OF_SPADES) for hand in hands)
        return -caught * end.variant.value(QUEEN_OF_SPADES)


@attrs.frozen
class OutOnTheQueen(Rule):
    """Going out by discarding the queen of spades earns a bonus."""

    points: int = 200

    def score(self, end: RoundEnd, side: int) -> int:
        went_out = end.went_out is not None and end.variant.side_of(end.went_out) == side
        return self.points if went_out and end.last_move == Discard(QUEEN_OF_SPADES) else 0


@attrs.frozen
class NaturalFinish(Rule):
    """A side wins only in a round in which it has laid no wild. Until then, play on."""

    def winners(self, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
        def is_natural(side: int) -> bool:
            return not any(end.variant.is_wild(c) for laid in end.sets[side] for c in laid.cards)

        return tuple(filter(is_natural, usual))


HOUSE = (
    Variant.partnership()
    .replace(max_rounds=20)
    .with_rules(NoEarlyQueens(stock=30), CaughtQueen(), OutOnTheQueen(), NaturalFinish())
)

if __name__ == "__main__":
    from queens import GameState, render
    from queens.bots import HeuristicBot

    state, bot = GameState.new(HOUSE, seed=1), HeuristicBot(seed=1)
    while not state.is_over:
        state = state.apply(bot.choose(state.view(state.to_move)))
    print(render.score_sheet(state, names=["North", "East", "South", "West"]))
