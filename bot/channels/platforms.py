"""The platforms that `serve` and `doctor` know. The terminal has no settings, and `chat` runs it."""

from bot.channels.base import Platform
from bot.channels.slack.platform import Slack
from bot.channels.telegram.platform import Telegram

# Each key is the `platform` of that channel's messages.
PLATFORMS: dict[str, type[Platform]] = {"slack": Slack, "telegram": Telegram}


def in_use() -> dict[str, Platform]:
    """The platforms that have a token in the environment."""
    platforms = {name: kind() for name, kind in PLATFORMS.items()}
    return {name: platform for name, platform in platforms.items() if platform.secrets()}


def largest_file(platform: str) -> int:
    """The most megabytes that the bot sends in one file."""
    return PLATFORMS.get(platform, Platform).largest_file
