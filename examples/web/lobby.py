"""The lobby's requests: list the ways of playing, and open a table with a link for each person."""

import secrets
import time
from functools import lru_cache
from typing import Any

from starlette.requests import Request

from examples.web.messages import Reply, read_body, strings
from examples.web.names import check_names
from examples.web.table import BOTS, Table, sides
from examples.web.ways import GROUPS, RULES, Choice, choose
from examples.web.workers import Workers
from queens import QueensError, Variant, formats

SCHEMA = formats.json_schema(Variant, rules=RULES)
OPTIONS = [name for name in SCHEMA["properties"] if hasattr(Variant, name)]
MAX_TABLES = 100
IDLE_SECONDS = 3_600  # A table that is idle for this long may be closed to make room.


class Lobby:
    def __init__(self, pace: float, workers: Workers) -> None:
        self.workers = workers
        self.pace = pace
        self.links: dict[str, tuple[Table, int]] = {}

    async def list_ways(self, request: Request) -> Reply:
        return Reply(GROUPS)

    async def list_options(self, request: Request) -> Reply:
        return Reply(SCHEMA)

    async def preview(self, request: Request) -> Reply:
        choice = read_choice(await read_body(request))
        return Reply(
            {
                "way": choice.way,
                "note": choice.note,
                "cautions": choice.cautions,
                "printed": choice.printed(),
                "settings": settings(choice.variant),
                "overruled": overruled(choice.variant),
                "sides": sides(choice.variant),
            }
        )

    async def list_ended(self, request: Request) -> Reply:
        tokens = strings(await read_body(request), "tokens")
        return Reply({"ended": [token for token in tokens if token not in self.links]})

    async def open_table(self, request: Request) -> Reply:
        body = await read_body(request)
        choice, names, kinds = read_choice(body), strings(body, "names"), strings(body, "kinds")
        if not len(names) == len(kinds) == choice.variant.players:
            raise QueensError(f"These rules need {choice.variant.players} seats.")
        if "person" not in kinds or not set(kinds) <= {"person", *BOTS}:
            raise QueensError("Each seat needs a person or a bot, and one must be a person.")
        check_names(names)
        self.make_room()
        table = Table(choice, names, kinds, self.pace, self.workers)
        tokens = [secrets.token_urlsafe(16) if kind == "person" else None for kind in kinds]
        self.links |= {token: (table, seat) for seat, token in enumerate(tokens) if token}
        return Reply({"tokens": tokens, "name": choice.name})

    def make_room(self) -> None:
        tables = {table for table, _ in self.links.values()}
        if len(tables) >= MAX_TABLES:
            oldest = min(tables, key=lambda table: (not table.game.state.is_over, table.last_used))
            if not oldest.game.state.is_over and time.monotonic() - oldest.last_used < IDLE_SECONDS:
                raise QueensError("Every table is in use. Try again later.")
            oldest.task.cancel()
            self.links = {token: at for token, at in self.links.items() if at[0] is not oldest}


def read_choice(body: dict[str, Any]) -> Choice:
    return choose(body.get("way"), body.get("rules"), body.get("form"))


def settings(variant: Variant) -> dict[str, Any]:
    """Every option's value. `to_dict` alone omits newer options that are at their default."""
    every = {name: getattr(variant, name) for name in OPTIONS}
    return every | {"aside_cards": []} | formats.to_dict(variant)


@lru_cache(maxsize=64)
def overruled(variant: Variant) -> dict[str, str]:
    """The options that the library refuses to set even to what they are, with its reasons."""
    reasons = {}
    for name in OPTIONS:
        try:
            variant.replace(**{name: getattr(variant, name)})
        except QueensError as error:
            reasons[name] = str(error)
    return reasons
