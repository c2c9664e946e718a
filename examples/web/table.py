"""One table: its game, its bots, and what each seat is sent. It knows no rule of the game."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from examples.web.buttons import hints, moves_for
from examples.web.workers import Workers
from queens import Deal, Game, Move, Phase, PlayerView, QueensError, Variant, formats
from queens.bots import Bot, HeuristicBot, RandomBot, SearchBot

BOTS: dict[str, Callable[[], Bot]] = {"easy": RandomBot, "club": HeuristicBot, "strong": SearchBot}


class Table:
    def __init__(
        self, variant: Variant, names: list[str], kinds: list[str], pace: float, workers: Workers
    ) -> None:
        self.game = Game.new(variant)
        self.names = names
        self.bots = {seat: BOTS[kind]() for seat, kind in enumerate(kinds) if kind in BOTS}
        self.pace = pace
        self.workers = workers
        self.present: set[int] = set()  # The people who are connected,
        self.ready: set[int] = set()  # and those who have seen enough of a scored round.
        self.last_used = time.monotonic()
        self.changed = asyncio.Event()  # Set, and then replaced, at each change.
        self.task = asyncio.create_task(self._play_bots())

    def news(self, seat: int, after: int) -> dict[str, Any]:
        """All that a seat is ever sent of the game: its own view, and its own events."""
        # The page puts the names in, so that it cannot take one for a card.
        blanks = [f"{{{other}}}" for other in range(len(self.names))]
        return {
            "type": "table",
            "at": self.game.move_count,
            "view": formats.to_dict(self.game.state.view(seat)),
            "log": [event.describe(blanks) for event in self.game.events(seat, after=after)],
            "ready": sorted(self.ready),
            "waiting": sorted(self.present - self.ready),
        }

    async def hints(self, seat: int, cards: list[str]) -> dict[str, str | None]:
        return await self.workers.run(hints, self.game.state.view(seat), cards)

    async def press(self, seat: int, at: object, button: str, cards: list[str]) -> None:
        game = game_then = self.game
        if button == "deal" and self._is_scored():
            self.ready.add(seat)
            return self._go_on_if_ready()
        for move in await self.workers.run(moves_for, game.state.view(seat), button, cards):
            game = game.apply(move, seat=seat)
        if at != game_then.move_count or self.game is not game_then:
            raise QueensError("The table has changed since you pressed that. Try again.")
        return self._show(game)

    def seat_changed(self, seat: int, is_present: bool) -> None:
        self.present = self.present | {seat} if is_present else self.present - {seat}
        if self.ready:
            self._go_on_if_ready()

    def _is_scored(self) -> bool:
        return self.game.state.phase in (Phase.ROUND_OVER, Phase.GAME_OVER)

    def _go_on_if_ready(self) -> None:
        """Whoever deals, the cards stay until everybody who is here has had a look."""
        game = self.game
        if self.present and self.ready >= self.present:
            self.ready = set()
            game = Game.new(game.state.match_variant) if game.state.is_over else game.apply(Deal())
        self._show(game)

    def _show(self, game: Game) -> None:
        self.game, self.last_used = game, time.monotonic()
        self.changed.set()
        self.changed = asyncio.Event()

    async def _play_bots(self) -> None:
        while True:
            state = self.game.state
            if self._is_scored() or (bot := self.bots.get(state.to_move)) is None:
                await self.changed.wait()
                continue
            await asyncio.sleep(self.pace)  # People need a moment to see a move.
            seat = state.to_move
            move, self.bots[seat] = await self.workers.run(think, bot, state.view(seat))
            self._show(self.game.apply(move))


def think(bot: Bot, view: PlayerView) -> tuple[Move, Bot]:
    """The bot comes back from the worker too, with its dice and its plan for the turn."""
    return bot.choose(view), bot


def sides(variant: Variant) -> list[int]:
    return [variant.side_of(seat) for seat in range(variant.players)]
