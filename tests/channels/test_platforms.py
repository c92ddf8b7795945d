import subprocess
import sys

from bot.channels.platforms import in_use, largest_file
from tests.support.serving import environment


def test_only_telegram_lowers_the_largest_file():
    assert [largest_file(name) for name in ("telegram", "slack", "terminal")] == [50, 100, 100]


def test_a_platform_is_used_once_it_has_a_token(monkeypatch):
    monkeypatch.setenv("TIEBACK_SLACK_BOT_TOKEN", "xoxb-1")
    monkeypatch.setenv("TIEBACK_SLACK_APP_TOKEN", "xapp-1")
    monkeypatch.setenv("TIEBACK_TELEGRAM_TOKEN", "")
    assert {name: each.secrets() for name, each in in_use().items()} == {"slack": ["xoxb-1", "xapp-1"]}


def test_reading_the_settings_imports_no_sdk(tmp_path):
    script = (
        "import sys, bot.cli, bot.runtime.chat; from bot.channels.platforms import in_use; assert in_use();"
        " assert not {'slack_bolt', 'slack_sdk', 'telegram'} & set(sys.modules)"
    )
    settings = environment(tmp_path, TIEBACK_TELEGRAM_TOKEN="42:sesame")
    subprocess.run([sys.executable, "-c", script], env=settings, check=True)
