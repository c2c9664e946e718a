"""A browser table for Queens: `make web`, or `python -m examples.web.server`."""

import argparse
import asyncio
import contextlib
import json
import mimetypes
import secrets
import time
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from examples.web.buttons import hints
from examples.web.table import BOTS, Table
from examples.web.ways import GALLERY, PRESETS, chosen_variant
from queens import QueensError, Variant, render

MAX_TABLES = 100
MAX_MESSAGE = 8_192  # Bytes, in a request or on a socket.
MAX_NAME = 20
IDLE_SECONDS = 3_600  # After this, a table gives up its place if one is needed.
# Codes that tell the page not to connect again.
UNKNOWN_LINK, OPENED_ELSEWHERE = 4404, 4409


class Lobby:
    def __init__(self, pace: float) -> None:
        self.pace = pace
        self.links: dict[str, tuple[Table, int]] = {}
        self.sockets: dict[str, WebSocket] = {}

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
        table = Table(variant, names, kinds, self.pace)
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

    async def sit(self, socket: WebSocket) -> None:
        await socket.accept()
        token = socket.path_params["token"]
        if token not in self.links:
            return await socket.close(UNKNOWN_LINK)
        table, seat = self.links[token]
        earlier, self.sockets[token] = self.sockets.get(token), socket
        table.seat_changed(seat, is_present=True)
        # The earlier socket may have gone silent, so nothing waits for it to close.
        tasks = [*map(asyncio.create_task, [send_news(socket, table, seat), dismiss(earlier)])]
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                if token not in self.links:
                    return await socket.close(UNKNOWN_LINK)
                if reply := answer(table, seat, message.get("text") or ""):
                    await socket.send_json(reply)
        except WebSocketDisconnect:
            pass
        finally:
            for task in tasks:
                task.cancel()
            if self.sockets.get(token) is socket:
                del self.sockets[token]
                table.seat_changed(seat, is_present=False)


async def dismiss(socket: WebSocket | None) -> None:
    if socket:
        with contextlib.suppress(RuntimeError, WebSocketDisconnect):
            await socket.close(OPENED_ELSEWHERE)


async def send_news(socket: WebSocket, table: Table, seat: int) -> None:
    """Each socket has a task of its own for this, so that a slow one holds nobody up."""
    variant = table.game.state.match_variant
    welcome = {"names": table.names, "sides": sides(variant), "rules": render.rules(variant)}
    with contextlib.suppress(RuntimeError, WebSocketDisconnect):
        start, told = None, -1
        while True:
            changed, messages = table.changed, []
            if start is not table.game.start:  # It is the first message, or a new match.
                start, told, messages = table.game.start, -1, [{"type": "welcome", **welcome}]
            messages.append(table.news(seat, after=told))
            told = table.game.move_count
            for message in messages:
                await socket.send_json(message)
            await changed.wait()


def answer(table: Table, seat: int, text: str) -> dict[str, Any] | None:
    """A message has the selected `cards`, and either a `press` or a wish for hints."""
    try:
        message = read_object(text)
        cards = strings(message, "cards")
        if "press" not in message:
            return {"type": "hints", "hints": hints(table.game.state.view(seat), cards)}
        table.press(seat, message.get("at"), str(message["press"]), cards)
    except QueensError as error:
        return {"type": "refused", "why": str(error)}
    return None


async def read_body(request: Request) -> dict[str, Any]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_MESSAGE:
            raise QueensError("That request is too long.")
    return read_object(body)


def read_object(text: str | bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(text), dict):
            return message
    raise QueensError("A message must be a JSON object.")


def read_variant(body: dict[str, Any]) -> Variant:
    return chosen_variant(body.get("way"), body.get("rules"))


def sides(variant: Variant) -> list[int]:
    return [variant.side_of(seat) for seat in range(variant.players)]


def strings(message: dict[str, Any], key: str) -> list[str]:
    items = message.get(key)
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise QueensError(f"{key} must be a list of strings.")
    return items


def make_server(host: str = "127.0.0.1", port: int = 8000, pace: float = 0.6) -> uvicorn.Server:
    # Otherwise these come from the registry on Windows, which may call a script plain text.
    for ending, kind in {".js": "javascript", ".css": "css", ".html": "html"}.items():
        mimetypes.add_type(f"text/{kind}", ending)
    lobby = Lobby(pace)
    app = Starlette(
        routes=[
            Route("/ways", lobby.list_ways),
            Route("/seats", lobby.list_seats, methods=["POST"]),
            Route("/tables", lobby.open_table, methods=["POST"]),
            WebSocketRoute("/play/{token}", lobby.sit),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        exception_handlers={QueensError: lambda _, error: JSONResponse({"why": str(error)}, 400)},
    )
    # Only warnings are logged: the access log would show everybody's link.
    config = uvicorn.Config(
        app,
        host=host,
        port=port,
        ws_max_size=MAX_MESSAGE,
        log_level="warning",
        headers=[("Content-Security-Policy", "default-src 'self'; img-src data:")],
    )
    return uvicorn.Server(config)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    print(f"Open http://{arguments.host}:{arguments.port}/", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        make_server(arguments.host, arguments.port).run()
