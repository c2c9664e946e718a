"""One table: its game, its bots, and what each seat is sent. It knows no rule of the game."""

import asyncio
import time
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from examples.web import buttons, sheet
from examples.web.ways import Choice
from examples.web.workers import Workers
from queens import (
    Deal,
    Draw,
    Game,
    LayOff,
    Meld,
    Move,
    Phase,
    PlayerView,
    QueensError,
    TakePile,
    Variant,
    formats,
)
from queens.bots import Bot, HeuristicBot, RandomBot, SearchBot

BOTS: dict[str, Callable[[], Bot]] = {"easy": RandomBot, "club": HeuristicBot, "strong": SearchBot}


class Table:
    def __init__(
        self, choice: Choice, names: list[str], kinds: list[str], pace: float, workers: Workers
    ) -> None:
        self.game = Game.new(choice.variant)
        self.choice = choice
        self.names = names
        self.bots = {seat: BOTS[kind]() for seat, kind in enumerate(kinds) if kind in BOTS}
        self.pace = pace
        self.workers = workers
        self.people = set(range(len(kinds))) - self.bots.keys()
        self.absent = dict.fromkeys(self.people, "not here yet")  # With the label to show.
        self.ready: set[int] = set()  # The people who are ready for the next round.
        self.tried: tuple[buttons.Moves, ...] = ()  # By press, the lays that only the mover sees.
        self.spent: dict[int, list[str]] = {}  # By seat, the cards played since its last update.
        self.windows: dict[int, str | None] = {}  # By seat, the window that opened it last.
        self.sheet: list[dict[str, Any]] = []
        self.last_result: dict[str, Any] | None = None
        self.missed: set[int] = set()  # The people who were away and missed that result.
        # By seat. Each is set, and then replaced, at each change that the seat may see.
        self.changed = [asyncio.Event() for _ in kinds]
        self._publish(self.game)
        self.task = asyncio.create_task(self._play_bots())

    def tried_by(self, seat: int) -> buttons.Moves:
        return tuple(chain(*self.tried)) if seat == self.game.state.to_move else ()

    def view_for(self, seat: int) -> PlayerView:
        return self.game.state.view(seat).preview(*self.tried_by(seat))

    def update_for(self, seat: int, after: int) -> dict[str, Any]:
        """The only message about the game that a seat is sent: its own view and its own events."""
        # The page fills in the names, so that it cannot mistake a name for a card.
        placeholders = [f"{{{other}}}" for other in range(len(self.names))]
        view, has_missed = self.view_for(seat), seat in self.missed
        self.missed.discard(seat)  # It is told once.
        return {
            "type": "table",
            "at": self.game.move_count,
            "view": formats.to_dict(view),
            "standing": [standing(view, side) for side in range(view.variant.side_count)],
            "tried": len(self.tried_by(seat)),
            "spent": self.spent.pop(seat, []),
            "barred": buttons.why_barred(view),
            "sheet": self.sheet,
            "log": [event.describe(placeholders) for event in self.game.events(seat, after=after)],
            "ready": sorted(self.ready),
            "waiting": sorted(self.people - self.ready),
            "absent": self.absent,
            "last_result": self.last_result,
            "missed": has_missed,
        }

    async def hints(self, seat: int, cards: list[str]) -> dict[str, dict[str, object]]:
        view = self.game.state.view(seat)
        return await self.workers.run(buttons.hints, view, self.tried_by(seat), cards)

    async def press(self, seat: int, at: object, button: str, cards: list[str]) -> None:
        game, tried = self.game, self.tried
        button, without = ("deal", self.absent) if button == "go_on" else (button, {})
        if button == "deal" and self._is_scored():
            return self._mark_ready(seat, without)
        view = self.view_for(seat)
        if seat != view.to_move and (refusal := view.why_not(Draw())):
            raise refusal  # At once, as by the time that a worker answers it may be untrue.
        if button in ("back", "confirm") and not tried:
            raise QueensError("You are not trying any lays.")
        if button == "back":
            return self._try(seat, tried[:-1])
        moves = await self.workers.run(buttons.moves_for, view, button, cards)
        if at != game.move_count or self.game is not game or self.tried is not tried:
            raise QueensError("The table has changed since you pressed that. Try again.")
        buttons.check_wilds_selected(view, moves, cards)
        self.spent[seat] = buttons.cards_spent(moves)
        has_opened = game.state.has_opened[view.variant.side_of(seat)]
        if moves and isinstance(moves[0], TakePile | Meld | LayOff) and not has_opened:
            return self._try(seat, (*tried, moves))
        for move in chain(*tried, moves):
            game = game.apply(move, seat=seat)
        return self._publish(game)

    def seat_changed(self, seat: int, is_present: bool) -> None:
        if is_present:
            self.absent.pop(seat, None)
        else:
            self.absent[seat] = "has left"
        if self.ready:
            self._publish(self.game)

    def _is_scored(self) -> bool:
        return self.game.state.phase in (Phase.ROUND_OVER, Phase.GAME_OVER)

    def _mark_ready(self, seat: int, without: Iterable[int]) -> None:
        """Mark a seat as ready. The next deal waits for every person except those in `without`."""
        game = self.game
        self.ready.add(seat)
        if self.ready.union(without) >= self.people:
            game = Game.new(game.state.match_variant) if game.state.is_over else game.apply(Deal())
            self.last_result = self.sheet[-1]
            self.sheet = self.sheet if game.state.rounds else []
            self.missed, self.ready = self.people - self.ready, set()
        self._publish(game)

    def _try(self, seat: int, tried: tuple[buttons.Moves, ...]) -> None:
        self.tried = tried
        self._notify([seat])

    def _publish(self, game: Game) -> None:
        self.game, self.tried = game, ()
        if self._is_scored() and len(self.sheet) < len(game.state.rounds):
            self.sheet.append(sheet.entry(game.state.view(None)))
        self._notify(range(len(self.names)))

    def _notify(self, seats: Iterable[int]) -> None:
        self.last_used = time.monotonic()
        for seat in seats:
            self.changed[seat].set()
            self.changed[seat] = asyncio.Event()

    async def _play_bots(self) -> None:
        while True:
            state = self.game.state
            if self._is_scored() or (bot := self.bots.get(state.to_move)) is None:
                await self.changed[state.to_move].wait()
                continue
            await asyncio.sleep(self.pace)  # People need a moment to see a move.
            seat = state.to_move
            move, self.bots[seat] = await self.workers.run(think, bot, state.view(seat))
            self._publish(self.game.apply(move))


def standing(view: PlayerView, side: int) -> dict[str, Any]:
    """Where a side stands. A view's JSON has these answers only where a rule bears on them."""
    pile, to_open, to_go_out = view.pile_status[side], view.to_open[side], view.to_go_out[side]
    return {
        "pile": {"is_frozen": pile.is_frozen, "is_stopped": pile.is_stopped, "text": str(pile)},
        "to_open": {"points": to_open.points, "sets": to_open.sets},
        "to_go_out": to_go_out and {"books": to_go_out.books, "text": str(to_go_out)},
        "book_kind": [view.book_kind(laid) for laid in view.sets[side]],
        "is_closed": [view.is_closed(laid) for laid in view.sets[side]],
    }


def think(bot: Bot, view: PlayerView) -> tuple[Move, Bot]:
    """Choose a move in a worker. The bot is returned too, to keep its random state and its plan."""
    return bot.choose(view), bot


def sides(variant: Variant) -> list[int]:
    return [variant.side_of(seat) for seat in range(variant.players)]
