import os
import time

import pytest

from bot.channels.slack.checks import SLACK_SCOPES
from bot.operating import disk, model_checks, nightly
from engine.models.store import ModelStore
from engine.refusal import Refusal
from tests.fakes.slack import APP_TOKEN, BOT_TOKEN, FakeSlack
from tests.fakes.telegram import TOKEN, FakeTelegram
from tests.operating.samples import query

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def fakes(home, monkeypatch):
    with FakeSlack() as slack, FakeTelegram() as telegram:
        for name, value in (slack.env | telegram.env).items():
            monkeypatch.setenv(name, value)
        yield slack, telegram


@pytest.fixture
def doctor(run, monkeypatch, capfd):
    """Gives what is not in order. The models have tests of their own."""
    monkeypatch.setattr(model_checks, "base_models", dict)

    def troubles():
        report = run("doctor")
        assert not [
            token for token in (BOT_TOKEN, APP_TOKEN, TOKEN) if token in f"{report}{capfd.readouterr()}"
        ]
        found = [each for each in report["checks"] if each["status"] != "ok"]
        assert report["exit"] == (not report["ok"]) == any(each["status"] == "fail" for each in found)
        return "\n".join(
            "{status} {name}: {message}".format(**each)
            for each in found
            if each["name"] not in ("java", "device")
        )

    return troubles


def test_a_sound_host_passes_and_no_message_is_taken(store, run, fakes, doctor):
    slack, telegram = fakes
    run("backup")
    assert doctor() == ""
    assert set(slack.scopes) == SLACK_SCOPES
    assert set(telegram.calls) == {"getMe", "getWebhookInfo"} and not slack.sockets.open


def test_what_is_wrong_on_the_platforms(home, fakes, doctor, monkeypatch):
    slack, telegram = fakes
    slack.scopes.remove("files:read")
    telegram.webhook = telegram.privacy_mode = True
    found = doctor()
    assert "fail slack: The app lacks these scopes: files:read." in found
    assert "fail telegram: Telegram sends this bot's messages to a webhook" in found
    assert "warn telegram: Privacy mode" in found
    slack.fail(502, "auth.test")
    telegram.fail(502, "getMe")
    assert doctor().count("did not answer") == 2
    telegram.revoked = True
    monkeypatch.setenv("TIEBACK_SLACK_APP_TOKEN", BOT_TOKEN)
    found = doctor()
    assert "refused TIEBACK_SLACK_APP_TOKEN" in found and "refused TIEBACK_TELEGRAM_TOKEN" in found
    assert not home.exists()


def test_what_is_wrong_in_the_folder(store, home, run, doctor, monkeypatch):
    os.utime(run("backup")["path"], (0, time.time() - 72 * 3600))
    (home / nightly.FAILURE).write_text("The disk filled up")
    store.inbox.add(("test", "chat", "Sam"), "1", "{}", fetch=False)
    store.inbox.set_aside(1)
    query(store.path, "INSERT INTO erasures DEFAULT VALUES")
    monkeypatch.setattr(disk, "free_bytes", lambda _: 10**6)
    found = doctor()
    for expected in ("72 hours old", "filled up", "1 message failed", "Traces of", "fail disk: Only 1.0 MB"):
        assert expected in found
    store.close()
    store.path.write_bytes(store.path.read_bytes()[:20_000])
    assert "is damaged" in doctor()


def test_a_model_is_fetched_whole_and_checked(tmp_path, models):
    expected, store = model_checks.base_models(), ModelStore(tmp_path)
    assert len(expected) == 4
    with pytest.raises(Refusal, match="--fetch"):
        model_checks.check(store, "nobody/nothing", None)
    models.fetch(ENCODER)
    store.fetch(ENCODER)
    folder = tmp_path / ENCODER
    assert store.find(ENCODER) == folder
    assert not [file for file in folder.iterdir() if file.is_symlink()]
    model_checks.check(store, ENCODER, expected[ENCODER])
    with pytest.raises(Refusal, match="not the one"):
        model_checks.check(store, ENCODER, expected["openai-community/gpt2"])
    os.truncate(folder / "model.safetensors", 10**6)
    with pytest.raises(Refusal, match="does not load"):
        model_checks.check(store, ENCODER, expected[ENCODER])
