"""Replies as Slack blocks. Rich text is literal, where mrkdwn would format, link and ping."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from bot.channels.pages import shorten
from bot.channels.slack.markup import Payload
from bot.messages import Button

PAGE_LENGTH = 3000
LABEL_LENGTH = 75
BUTTONS_IN_ROW = 25
BLOCKS_IN_MESSAGE = 50
NOTIFICATION_LENGTH = 500  # still under Slack's 4,000 if every character needs escaping


def layout(page: str, buttons: Sequence[Sequence[Button]] = ()) -> Payload:
    """The arguments that `chat.postMessage` and `chat.update` share."""
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": page}]}
    if len(buttons) >= BLOCKS_IN_MESSAGE:
        buttons = [[button for row in buttons for button in row]]
    rows = [
        _row(row[start : start + BUTTONS_IN_ROW])
        for row in buttons
        for start in range(0, len(row), BUTTONS_IN_ROW)
    ]
    return {
        "text": escape(shorten(page, NOTIFICATION_LENGTH)),
        "blocks": [{"type": "rich_text", "elements": [section]}, *rows],
        "parse": "none",
    }


def without_buttons(message: Payload) -> Payload:
    blocks = [block for block in message["blocks"] if block["type"] != "actions"]
    return {"text": message["text"], "blocks": blocks, "parse": "none"}


def _row(buttons: Sequence[Button]) -> Payload:
    elements = [
        {
            "type": "button",
            "action_id": f"button-{position}",
            "text": {"type": "plain_text", "text": shorten(button.label, LABEL_LENGTH), "emoji": False},
            "value": button.data,
        }
        for position, button in enumerate(buttons)
    ]
    return {"type": "actions", "elements": elements}
