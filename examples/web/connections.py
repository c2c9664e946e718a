"""Each seat's WebSocket: button presses come in, and updates of the table go out."""

import asyncio
import contextlib
import json
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from examples.web.lobby import Lobby
from examples.web.messages import read_object, strings
from examples.web.table import Table, sides
from queens import QueensError

# Codes that tell the page not to connect again.
UNKNOWN_LINK, OPENED_ELSEWHERE = 4404, 4409


class Connections:
    def __init__(self, lobby: Lobby) -> None:
        self.lobby = lobby
        self.sockets: dict[str, WebSocket] = {}

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        token = socket.path_params["token"]
        if token not in self.lobby.links:
            return await socket.close(UNKNOWN_LINK)
        table, seat = self.lobby.links[token]
        # A window that is only connecting again must not take the seat from a newer one.
        window = socket.query_params.get("window")
        if "again" in socket.query_params and table.windows.get(seat) != window:
            return await socket.close(OPENED_ELSEWHERE)
        table.windows[seat] = window
        earlier, self.sockets[token] = self.sockets.get(token), socket
        table.seat_changed(seat, is_present=True)
        # The earlier socket may be dead, so do not wait for it to close.
        tasks = [
            *map(asyncio.create_task, [send_updates(socket, table, seat), close_replaced(earlier)])
        ]
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                if token not in self.lobby.links:
                    return await socket.close(UNKNOWN_LINK)
                if reply := await answer(table, seat, message.get("text") or ""):
                    await socket.send_text(json.dumps(reply))
        except WebSocketDisconnect:
            pass
        finally:
            for task in tasks:
                task.cancel()
            if self.sockets.get(token) is socket:
                del self.sockets[token]
                table.seat_changed(seat, is_present=False)


async def close_replaced(socket: WebSocket | None) -> None:
    if socket:
        with contextlib.suppress(RuntimeError, WebSocketDisconnect):
            await socket.close(OPENED_ELSEWHERE)


async def send_updates(socket: WebSocket, table: Table, seat: int) -> None:
    """Send an update at each change. Each socket has its own task, so a slow one delays nobody."""
    welcome = {"type": "welcome", "names": table.names, "sides": sides(table.choice.variant)}
    with contextlib.suppress(RuntimeError, WebSocketDisconnect):
        start, variant, last_sent = None, None, -1
        while True:
            changed, messages = table.changed[seat], []
            if start is not table.game.start:  # It is the first message, or a new match.
                start, last_sent, messages = table.game.start, -1, [welcome]
            if variant != table.game.state.variant:  # A house rule may change it for each round.
                variant = table.game.state.variant
                messages.append({"type": "rules", "rules": table.choice.printed(variant)})
            messages.append(table.update_for(seat, after=last_sent))
            last_sent = table.game.move_count
            for message in messages:
                await socket.send_text(json.dumps(message))
            await changed.wait()


async def answer(table: Table, seat: int, text: str) -> dict[str, Any] | None:
    """Answer a `ping`, a `press` with the selected `cards`, or `cards` alone, to get hints."""
    try:
        message = read_object(text)
        if message.keys() == {"ping"}:
            return {"type": "presence", "absent": table.absent}
        cards = strings(message, "cards")
        if "press" not in message:
            return {"type": "hints", "hints": await table.hints(seat, cards)}
        await table.press(seat, message.get("at"), str(message["press"]), cards)
    except QueensError as error:
        return {"type": "refused", "why": str(error)}
    return None
