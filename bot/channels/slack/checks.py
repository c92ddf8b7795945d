"""Asks Slack whether the tokens will do, without taking a connection from `serve`."""

from aiohttp import ClientError
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.checks import Finding, unreachable
from bot.channels.slack.socket import error_code
from prompts.catalog import say

# These repeat docs/slack-manifest.yaml, which is not installed. A test keeps the two alike.
SLACK_SCOPES = frozenset(
    "chat:write commands files:read files:write im:write users:read"
    " im:history mpim:history channels:history groups:history".split()
)
_SECONDS = 15


async def check_slack(bot_token: str, app_token: str, api_url: str) -> list[Finding]:
    client = AsyncWebClient(bot_token, base_url=api_url, timeout=_SECONDS)
    findings: list[Finding] = []
    for setting, check in (
        ("TIEBACK_SLACK_BOT_TOKEN", _check_bot(client)),
        ("TIEBACK_SLACK_APP_TOKEN", _check_app(client, app_token)),
    ):
        try:
            findings.append(await check)
        except SlackApiError as error:
            if code := error_code(error):
                key = "doctor.slack_app_scope" if code == "missing_scope" else "channels.slack_token"
                findings.append(("fail", say(key, setting=setting, error=code)))
            else:
                findings.append(unreachable("Slack", error))
        except (ClientError, TimeoutError, ValueError) as error:
            findings.append(unreachable("Slack", error))
    return list(dict.fromkeys(findings))


async def _check_bot(client: AsyncWebClient) -> Finding:
    me = await client.auth_test()
    headers = {name.lower(): value for name, value in me.headers.items()}
    granted = {scope.strip() for scope in headers.get("x-oauth-scopes", "").split(",")}
    if missing := sorted(SLACK_SCOPES - granted):
        return "fail", say("doctor.slack_scopes", scopes=", ".join(missing))
    return "ok", say("doctor.slack_bot", name=me["user"], team=me["team"])


async def _check_app(client: AsyncWebClient, app_token: str) -> Finding:
    await client.apps_connections_open(app_token=app_token)  # gives an address, which is never used
    return "ok", say("doctor.slack_app")
