"""One table: its game, its bots, and what each seat is sent. It knows no rule of the game."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from queens import (
    Deal,
    Discard,
    Draw,
    Game,
    Move,
    Phase,
    PlayerView,
    QueensError,
    TakePile,
    TakeTop,
    Variant,
    formats,
    render,
)
from queens.bots import Bot, HeuristicBot, RandomBot, SearchBot

BOTS: dict[str, Callable[[], Bot]] = {"easy": RandomBot, "club": HeuristicBot, "strong": SearchBot}


def buttons(view: PlayerView, cards: list[str]) -> dict[str, Callable[[], tuple[Move, ...]]]:
    """For each button, the moves that it would make with the selected cards."""

    def selected(count: int, wording: str) -> list[str]:
        if len(cards) != count:
            raise QueensError(f"Select {wording} first.")
        return cards

    own_sets = view.sets[view.variant.side_of(view.seat)]
    # Any wild rank stands for the wild set.
    ranks = [one.rank or one.cards[0].rank for one in own_sets]
    return {
        "draw": lambda: (Draw(),),
        "take": lambda: (TakeTop(),),
        "pile": lambda: (TakePile(selected(2, "the two cards that go with the top card")),),
        "lay": lambda: view.plan_lay(cards),
        **{f"set{n}": partial(view.plan_lay, cards, rank) for n, rank in enumerate(ranks)},
        "discard": lambda: (Discard(*selected(1, "one card")),),
        "deal": lambda: (Deal(),),
    }


class Table:
    def __init__(self, variant: Variant, names: list[str], kinds: list[str], pace: float) -> None:
        self.game = Game.new(variant)
        self.names = names
        self.bots = {seat: BOTS[kind]() for seat, kind in enumerate(kinds) if kind in BOTS}
        self.pace = pace
        self.last_used = time.monotonic()
        self._changed = asyncio.Condition()
        self.task = asyncio.create_task(self._play_bots())

    def news(self, seat: int, since: int | None) -> dict[str, Any]:
        """All that a seat is ever sent of the game: its own view, and its own events."""
        view = self.game.state.view(seat)
        events = self.game.events(seat, after=-1 if since is None else since)
        return {
            "type": "table",
            "at": self.game.move_count,
            "view": formats.to_dict(view),
            "log": [event.describe(self.names) for event in events],
            "sheet": render.score_sheet(view, names=self.names),
        }

    def hints(self, seat: int, cards: list[str]) -> dict[str, str | None]:
        """For each button, why it does not apply, or None if it does."""
        view = self.game.state.view(seat)
        reasons = {}
        for name, plan in buttons(view, cards).items():
            try:
                refusal = view.why_not(plan()[0])
            except QueensError as error:
                refusal = error
            reasons[name] = refusal and str(refusal)
        return reasons

    async def press(self, seat: int, at: int, button: str, cards: list[str]) -> None:
        if at != self.game.move_count:
            raise QueensError("The table has changed since you pressed that. Try again.")
        plan = buttons(self.game.state.view(seat), cards).get(button)
        if plan is None:
            raise QueensError("There is no such button.")
        await self._apply(seat, plan())

    async def wait_for_a_move(self, played: int) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self.game.move_count != played)

    async def _apply(self, seat: int, moves: tuple[Move, ...]) -> None:
        game = self.game
        for move in moves:
            game = game.apply(move, seat=seat)
        self.game, self.last_used = game, time.monotonic()
        async with self._changed:
            self._changed.notify_all()

    async def _play_bots(self) -> None:
        while not (state := self.game.state).is_over:
            if (bot := self.bots.get(state.to_move)) is None:
                await self.wait_for_a_move(self.game.move_count)
                continue
            # People need a moment to see a move, and longer to read the scores.
            await asyncio.sleep(self.pace * (10 if state.phase is Phase.ROUND_OVER else 1))
            # In a thread, so that other tables play on while this bot thinks.
            move = await asyncio.to_thread(bot.choose, state.view(state.to_move))
            await self._apply(state.to_move, (move,))
