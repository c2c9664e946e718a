"""What the lobby asks for: the ways of playing, and a table with a link for each person."""

import secrets
import time
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse

from examples.web.messages import read_body, strings
from examples.web.table import BOTS, Table, sides
from examples.web.ways import GALLERY, PRESETS, chosen_variant
from examples.web.workers import Workers
from queens import QueensError, Variant

MAX_TABLES = 100
MAX_NAME = 20
IDLE_SECONDS = 3_600  # After this, a table gives up its place if one is needed.


class Lobby:
    def __init__(self, pace: float, workers: Workers) -> None:
        self.workers = workers
        self.pace = pace
        self.links: dict[str, tuple[Table, int]] = {}

    async def list_ways(self, request: Request) -> JSONResponse:
        return JSONResponse({"Presets": list(PRESETS), "Other published tables": list(GALLERY)})

    async def list_seats(self, request: Request) -> JSONResponse:
        return JSONResponse({"sides": sides(read_variant(await read_body(request)))})

    async def open_table(self, request: Request) -> JSONResponse:
        body = await read_body(request)
        variant, names, kinds = read_variant(body), strings(body, "names"), strings(body, "kinds")
        if not len(names) == len(kinds) == variant.players:
            raise QueensError(f"These rules need {variant.players} seats.")
        if "person" not in kinds or not set(kinds) <= {"person", *BOTS}:
            raise QueensError("Each seat needs a person or a bot, and one must be a person.")
        if not all(0 < len(name.strip()) <= MAX_NAME and name.isprintable() for name in names):
            raise QueensError(f"Each seat needs a name of up to {MAX_NAME} characters.")
        if len({" ".join(name.casefold().split()) for name in names}) < len(names):
            raise QueensError("Two seats have the same name. Give each its own.")
        self.make_room()
        table = Table(variant, names, kinds, self.pace, self.workers)
        tokens = [secrets.token_urlsafe(16) if kind == "person" else None for kind in kinds]
        self.links |= {token: (table, seat) for seat, token in enumerate(tokens) if token}
        return JSONResponse({"tokens": tokens})

    def make_room(self) -> None:
        tables = {table for table, _ in self.links.values()}
        if len(tables) >= MAX_TABLES:
            oldest = min(tables, key=lambda table: (not table.game.state.is_over, table.last_used))
            if not oldest.game.state.is_over and time.monotonic() - oldest.last_used < IDLE_SECONDS:
                raise QueensError("Every table is in use. Try again later.")
            oldest.task.cancel()
            self.links = {token: at for token, at in self.links.items() if at[0] is not oldest}


def read_variant(body: dict[str, Any]) -> Variant:
    return chosen_variant(body.get("way"), body.get("rules"))
