"""Telegram's settings and limits."""

from pydantic import SecretStr

from bot.channels.base import Channel, Menu, Platform
from bot.channels.checks import Finding


class Telegram(Platform):
    largest_file = 50  # Telegram lets a bot send no more.

    telegram_token: SecretStr = SecretStr("")
    telegram_api_url: str = "https://api.telegram.org"

    def channel(self, menu: Menu) -> Channel:
        from bot.channels.telegram.channel import TelegramChannel

        return TelegramChannel(self.telegram_token.get_secret_value(), self.telegram_api_url, menu)

    async def check(self) -> list[Finding]:
        from bot.channels.telegram.checks import check_telegram

        return await check_telegram(self.telegram_token.get_secret_value(), self.telegram_api_url)
