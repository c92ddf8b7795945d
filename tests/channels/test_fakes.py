"""A fake that took anything would let every other test pass."""

import json

import httpx
import pytest

from tests.fakes.slack import BOT_TOKEN, FakeSlack
from tests.fakes.telegram import TOKEN, FakeTelegram


def keyboard(data):
    return json.dumps({"inline_keyboard": [[{"text": "1", "callback_data": data}]]})


def button_row(label="1", count=1):
    button = {"type": "button", "action_id": "a", "text": {"type": "plain_text", "text": label}, "value": "v"}
    return [{"type": "actions", "elements": [button] * count}]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"text": "🧱" * 2049}, "too long"),
        ({"text": " "}, "empty"),
        ({"reply_markup": keyboard("è" * 33)}, "BUTTON_DATA_INVALID"),
        ({"text": "<b>x", "parse_mode": "HTML"}, "can't parse"),
        ({"text": "🧱", "entities": '[{"type": "code", "offset": 0, "length": 1}]'}, "middle of a symbol"),
        ({"message_thread_id": "5"}, "thread not found"),
    ],
)
def test_telegram_refuses(fields, reason):
    with FakeTelegram() as fake:
        form = {"chat_id": fake.person("Ana").chat, "text": "hello", **fields}
        answer = httpx.post(f"{fake.url}/bot{TOKEN}/sendMessage", data=form)
    assert answer.status_code == 400 and reason in answer.json()["description"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"text": "x" * 4001}, "msg_too_long"),
        ({"blocks": button_row("x" * 76)}, "invalid_blocks"),
        ({"blocks": button_row(count=2)}, "invalid_blocks"),
        ({"blocks": button_row() * 51}, "invalid_blocks"),
        ({"thread_ts": "1.1"}, "invalid_thread_ts"),
    ],
)
def test_slack_refuses(fields, reason):
    with FakeSlack() as fake:
        body = {"channel": fake.person("Ana").chat, "text": "hello", **fields}
        headers = {"Authorization": f"Bearer {BOT_TOKEN}"}
        assert (
            httpx.post(f"{fake.url}/api/chat.postMessage", json=body, headers=headers).json()["error"]
            == reason
        )


def test_careless_text_comes_to_life(fake, ana):
    text = "<!channel> @everyone"
    if fake.platform == "slack":
        headers = {"Authorization": f"Bearer {BOT_TOKEN}"}
        httpx.post(
            f"{fake.url}/api/chat.postMessage", json={"channel": ana.chat, "text": text}, headers=headers
        )
    else:
        httpx.post(f"{fake.url}/bot{TOKEN}/sendMessage", data={"chat_id": ana.chat, "text": text})
    assert fake.next_message(ana).live == ["<!channel>" if fake.platform == "slack" else "@everyone"]
