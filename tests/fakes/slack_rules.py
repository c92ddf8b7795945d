"""What Slack refuses in a message, and how it shows the rest."""

import re
from xml.sax.saxutils import unescape

from tests.fakes.driver import Refused

TOKENS = re.compile(r"<[^<>]+>")
MRKDWN = re.compile(r"<[^<>]+>|\*[^*\n]+\*|\b_[^_\n]+_\b|~[^~\n]+~|`[^`]+`|\w+://\S+")


def render(arguments):
    """Returns what a reader gets: the text, (label, value) of each button, and pings, links and formats."""
    text, blocks = arguments.get("text") or "", arguments.get("blocks") or []
    if not text and not blocks:
        raise Refused("no_text")
    if len(text) > 4000:
        raise Refused("msg_too_long")
    if not blocks:
        return unescape(text), [], (MRKDWN if arguments.get("mrkdwn", True) else TOKENS).findall(text)
    _require(len(blocks) <= 50)
    lines, buttons, live = [], [], TOKENS.findall(text)  # the notification's text pings too
    for block in blocks:
        if block["type"] == "actions":
            buttons += _buttons(block["elements"])
        elif block["type"] == "section":
            content = block["text"]["text"]
            _require(1 <= len(content) <= 3000)
            lines.append(unescape(content))
            live += MRKDWN.findall(content) if block["text"]["type"] == "mrkdwn" else []
        else:
            _require(block["type"] == "rich_text" and block["elements"])
            for section in block["elements"]:
                _require(section["type"] == "rich_text_section" and section["elements"])
                runs = section["elements"]
                live += [str(run) for run in runs if run["type"] != "text" or run.get("style")]
                _require(all(1 <= len(run["text"]) <= 3000 for run in runs if run["type"] == "text"))
                lines.append("".join(run.get("text", "") for run in runs))
    return "\n".join(lines), buttons, live


def _buttons(elements):
    _require(1 <= len(elements) <= 25 and len({e["action_id"] for e in elements}) == len(elements))
    for element in elements:
        _require(element["type"] == "button" and element["text"]["type"] == "plain_text")
        _require(1 <= len(element["text"]["text"]) <= 75)
        _require(1 <= len(element["value"]) <= 2000 and len(element["action_id"]) <= 255)
    return [(element["text"]["text"], element["value"]) for element in elements]


def _require(condition):
    if not condition:
        raise Refused("invalid_blocks")
