"""Fetching a file that someone shared in Slack."""

from urllib.parse import urlsplit

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from bot.channels.files import check_size
from bot.channels.slack.socket import check_token, error_code
from bot.messages import Attachment
from engine.refusal import Refusal

REFUSALS = {
    "file_deleted": "channels.file_gone",
    "file_not_found": "channels.file_gone",
    "access_denied": "channels.file_forbidden",
    "missing_scope": "channels.file_forbidden",
    "not_visible": "channels.file_forbidden",
}


async def download_file(client: AsyncWebClient, attachment: Attachment) -> bytes:
    name = attachment.name
    check_size(name, attachment.size)
    try:
        file = (await client.files_info(file=attachment.ref))["file"]
    except SlackApiError as error:
        check_token(error)
        if key := REFUSALS.get(error_code(error)):
            raise Refusal(key, name=name) from error
        raise
    url = file.get("url_private_download") or file.get("url_private")
    if not url:
        raise Refusal("channels.file_gone", name=name)
    if not belongs_to_slack(url, client.base_url):
        raise Refusal("channels.file_elsewhere", name=name)
    check_size(name, file.get("size"))

    content = bytearray()
    headers = {"Authorization": f"Bearer {client.token}"}  # aiohttp drops it on a redirect to another host
    async with (
        aiohttp.ClientSession() as session,
        session.get(url, headers=headers, proxy=client.proxy) as answer,
    ):
        if answer.status in (401, 403):
            raise Refusal("channels.file_forbidden", name=name)
        if answer.status in (404, 410):
            raise Refusal("channels.file_gone", name=name)
        if not answer.ok:  # not raise_for_status, whose exception carries the request's headers
            raise ConnectionError(f"Slack's file server answered {answer.status}")
        async for chunk in answer.content.iter_any():
            content += chunk
            check_size(name, len(content))
    # Without permission Slack serves its sign-in page, with status 200.
    if content[:100].lstrip().lower().startswith(b"<!doctype html") and len(content) != file.get("size"):
        raise Refusal("channels.file_forbidden", name=name)
    return bytes(content)


def belongs_to_slack(url: str, api_url: str) -> bool:
    """Whether the token may go there. A file shared from a drive has its owner's address."""
    file, api = urlsplit(url), urlsplit(api_url)
    same_site = file.hostname == api.hostname or str(file.hostname).endswith(f".{api.hostname}")
    return same_site and (file.scheme, file.port) == (api.scheme, api.port)
