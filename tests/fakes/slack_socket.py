"""The fake's side of Socket Mode: envelopes, acknowledgements and retries."""

import asyncio
import json
import time
import uuid

from aiohttp import WSMsgType, web


class Sockets:
    def __init__(self):
        self.ack_seconds = 3
        self.open = {}  # the transport of each socket
        self.deliveries = set()
        self._tickets = set()
        self._acks, self.waits = {}, []  # the seconds that each acknowledgement took
        self._turn = asyncio.Lock()

    def ticket(self):
        self._tickets.add(ticket := uuid.uuid4().hex)
        return ticket

    async def serve(self, request):
        if request.query.get("ticket") not in self._tickets:
            raise web.HTTPUnauthorized
        self._tickets.remove(request.query["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.open) + 1})
        self.open[socket] = request.transport
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT and (
                    ack := self._acks.get(json.loads(frame.data)["envelope_id"])
                ):
                    ack.set()
        finally:
            self.open.pop(socket, None)
        return socket

    def drop(self):
        while self.open:
            self.open.popitem()[1].abort()

    async def refresh(self):
        while self.open:
            await self.open.popitem()[0].send_json({"type": "disconnect", "reason": "refresh_requested"})

    def deliver(self, kind, payload, message):
        task = asyncio.create_task(self._deliver(kind, payload, message))
        self.deliveries.add(task)
        task.add_done_callback(self.deliveries.discard)

    async def _deliver(self, kind, payload, message):
        """Slack retries an event three times, and never a command or a press. All wait here for a socket."""
        for attempt in range(4 if kind == "events_api" else 1):
            envelope = uuid.uuid4().hex
            ack = self._acks[envelope] = asyncio.Event()
            body = {**payload, "event_id": f"Ev{envelope}"} if kind == "events_api" else payload
            try:
                async with self._turn:
                    while not self.open:
                        await asyncio.sleep(0.02)
                    frame = {"type": kind, "envelope_id": envelope, "payload": body, "retry_attempt": attempt}
                    await next(reversed(self.open)).send_json(frame)
                sent = time.monotonic()
                await asyncio.wait_for(ack.wait(), self.ack_seconds)
                self.waits.append(time.monotonic() - sent)
            except (TimeoutError, ConnectionError):
                continue
            finally:
                del self._acks[envelope]
            message.acknowledged = True
            return
