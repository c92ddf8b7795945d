"""What a Slack message says, as plain text: its own words, pasted tables and what it forwards."""

import re
from typing import Any
from xml.sax.saxutils import unescape

from emoji import emojize

Payload = dict[str, Any]

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# As Slack has it, so that "~50% done, ~20 left" is not struck.
_STRUCK = re.compile(r"(?<![^\W_])~(?=\S)[^~\n]+(?<=\S)~(?![^\W_]) ?")
_SKIN_TONE = re.compile(r":skin-tone-\d:")


def mention(me: str) -> re.Pattern[str]:
    return re.compile(rf"<@{me}(?:\|[^<>]*)?>[:,]?[ \xa0]*")


def plain_text(markup: str, me: str) -> str:
    """Unescapes last and only once, so that a typed "<@U1>" or "&lt;" comes back as typed."""
    standing = _TOKEN.sub(_spelled_out, _STRUCK.sub("", mention(me).sub("", markup)))
    return unescape(emojize(_SKIN_TONE.sub("", standing), language="alias")).strip()


def forwarded(message: Payload) -> list[Payload]:
    """Other attachments preview a link, which is not what the sender said."""
    return [
        each for each in message.get("attachments", ()) if each.get("is_share") or each.get("is_msg_unfurl")
    ]


def whole_text(message: Payload, me: str) -> str:
    parts = [plain_text(each.get("text") or "", me) for each in (message, *forwarded(message))]
    holders = (message, *message.get("attachments", ()))
    tables = [block for each in holders for block in each.get("blocks", ()) if block.get("type") == "table"]
    rows = [
        "\t".join(" ".join(_cell(cell or {}).split()) for cell in row) for t in tables for row in t["rows"]
    ]
    return "\n".join([*filter(None, parts), *rows])


def _cell(element: Payload) -> str:
    """Its text is not escaped, and may be nested in rich text."""
    if isinstance(style := element.get("style"), dict) and style.get("strike"):
        return ""
    if element.get("type") == "emoji":
        return emojize(f":{element['name']}:", language="alias")
    own = element.get("text") or element.get("value", element.get("url", ""))
    return str(own) + "".join(map(_cell, element.get("elements", ())))


def _spelled_out(token: re.Match[str]) -> str:
    target, label = token[1], token[2]
    if target.startswith(("@", "!")):
        return "@" + (label or target[1:]).removeprefix("@")
    if target.startswith("#"):
        return "#" + (label or target[1:])
    return label or target
