"""A Socket Mode connection that is kept up, and acknowledges an envelope only once it is stored."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import aclosing
from typing import Protocol

from aiohttp import ClientError
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse
from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.base import ChannelDown
from bot.channels.pacing import Backoff
from bot.channels.slack.markup import Payload
from prompts.catalog import say

log = logging.getLogger(__name__)


class Listener(Protocol):
    """One for each connection."""

    async def store(self, body: Payload) -> None: ...

    async def catch_up(self) -> None:
        """Runs for as long as the connection lasts."""


Listen = Callable[[str], Listener]  # takes the bot's user id

PASSING = {
    "",
    "fatal_error",
    "internal_error",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
}
CALL_FAILURES = (SlackApiError, ClientError, TimeoutError)
BAD_TOKEN = {
    "account_inactive",
    "invalid_auth",
    "not_allowed_token_type",
    "not_authed",
    "token_expired",
    "token_revoked",
}


def error_code(error: SlackApiError) -> str:
    """Empty when the answer is not Slack's own, such as a gateway's error page."""
    answer = getattr(error.response, "data", None)
    return str(answer.get("error", "")) if isinstance(answer, dict) else ""


def check_token(error: SlackApiError, setting: str = "TIEBACK_SLACK_BOT_TOKEN") -> None:
    if error_code(error) in BAD_TOKEN:
        raise ChannelDown(say("channels.slack_token", setting=setting, error=error_code(error))) from None


async def stay_connected(client: AsyncWebClient, app_token: str, listen: Listen) -> None:
    backoff = Backoff()
    while True:
        started = time.monotonic()
        try:
            await _connect(client, app_token, listen)
        except ChannelDown:
            raise
        except Exception as error:
            log.warning("Slack cannot be reached, trying again: %r", error)
        if time.monotonic() - started > Backoff.LONGEST:
            backoff.reset()
        await backoff.pause()


class _Socket(SocketModeClient):
    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        """Leave this to `stay_connected`: the SDK would retry a spent address or a revoked token for ever."""
        self.stale = True

    aclose = SocketModeClient.close


async def _connect(client: AsyncWebClient, app_token: str, listen: Listen) -> None:
    """Returns when the connection is lost."""
    try:
        me = await client.auth_test()
    except SlackApiError as error:
        check_token(error)
        raise
    try:
        address = (await client.apps_connections_open(app_token=app_token))["url"]
    except SlackApiError as error:
        check_token(error, "TIEBACK_SLACK_APP_TOKEN")
        raise

    listener = listen(me["user_id"])

    # Bolt acknowledges before its listeners finish, but not before its middleware does.
    async def store_first(body: Payload) -> BoltResponse:
        await listener.store(body)
        return BoltResponse(status=200)

    app = AsyncApp(
        name="tieback", client=client, before_authorize=store_first, request_verification_enabled=False
    )

    async def dispatch(socket: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        response = await app.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=request.payload))
        if response.status == 200:
            await socket.send_socket_mode_response(SocketModeResponse(request.envelope_id))

    async with aclosing(_Socket(app_token, web_client=client, ping_interval=10)) as socket:
        socket.wss_uri = address
        socket.socket_mode_request_listeners.append(dispatch)
        async with asyncio.timeout(10):
            await socket.connect()  # type: ignore[no-untyped-call]
        log.info("Listening on Slack as @%s in %s", me["user"], me["team"])
        catching_up = asyncio.create_task(listener.catch_up())
        try:
            while await socket.is_connected():
                if (await asyncio.wait([catching_up], timeout=0.2))[0]:
                    catching_up.result()  # It only ends by failing.
        finally:
            catching_up.cancel()
