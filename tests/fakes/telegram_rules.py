"""What Telegram refuses in a message, and what it brings to life."""

import re

from tests.fakes.driver import Refused

AUTOMATIC = re.compile(
    r"(?<!\w)@\w{4,}|\w+://\S+|[\w.@-]+\.(?:com|it|org|net|me|zip)\b|\b\d{1,3}(?:\.\d{1,3}){3}\b",
    re.IGNORECASE,
)


def length(text):
    return len(text.encode("utf-16-le")) // 2


def check_text(text, entities, limit, parse_mode):
    """Returns the pings, links and formatting that a reader gets."""
    if parse_mode:
        raise Refused("can't parse entities: the fake takes no markup, since a task could break it")
    if length(text) > limit:
        raise Refused("message is too long" if limit == 4096 else "message caption is too long")
    boundaries = {0}
    position = 0
    for character in text:
        position += length(character)
        boundaries.add(position)
    for entity in entities:
        if not entity["length"] or not {entity["offset"], entity["offset"] + entity["length"]} <= boundaries:
            raise Refused("can't parse entities: entity ends outside the text or in the middle of a symbol")
    code = [(e["offset"], e["offset"] + e["length"]) for e in entities[:100] if e["type"] in ("code", "pre")]
    found = [
        match[0]
        for match in AUTOMATIC.finditer(text)
        if not any(start <= length(text[: match.start()]) < end for start, end in code)
    ]
    return found + [entity["type"] for entity in entities if entity["type"] not in ("code", "pre")]


def check_keyboard(markup):
    """Returns (label, data) for each button."""
    rows = markup.get("inline_keyboard", [])
    buttons = [(button["text"], button.get("callback_data", "")) for row in rows for button in row]
    if len(buttons) > 100 or any(len(row) > 8 for row in rows):
        raise Refused("reply markup is too long")
    if not all(label.strip() for label, _ in buttons):
        raise Refused("text buttons are unallowed in the inline keyboard")
    if not all(1 <= len(data.encode()) <= 64 for _, data in buttons):
        raise Refused("BUTTON_DATA_INVALID")
    return buttons


def check_menu(commands):
    for command in commands:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]):
            raise Refused("BOT_COMMAND_INVALID")
        if not 1 <= len(command["description"]) <= 256:
            raise Refused("BOT_COMMAND_DESCRIPTION_INVALID")


def cut_paste(text):
    """As the apps do: at the last line or word of the limit's second half, else at the limit."""
    parts = []
    while length(text) > 4096:
        head = text.encode("utf-16-le")[:8192].decode("utf-16-le", "ignore")
        end = next((at for gap in "\n " if (at := head.rfind(gap, 2048)) > 0), len(head))
        parts.append(text[:end].strip())
        text = text[end:].strip()
    return [*parts, text]
