"""Slack's settings."""

from pydantic import SecretStr

from bot.channels.base import Channel, Menu, Platform
from bot.channels.checks import Finding
from engine.refusal import Refusal


class Slack(Platform):
    slack_bot_token: SecretStr = SecretStr("")
    slack_app_token: SecretStr = SecretStr("")
    slack_api_url: str = "https://slack.com/api/"

    def channel(self, menu: Menu) -> Channel:
        from bot.channels.slack.channel import SlackChannel

        return SlackChannel(*self._both_tokens(), self.slack_api_url)

    async def check(self) -> list[Finding]:
        from bot.channels.slack.checks import check_slack

        return await check_slack(*self._both_tokens(), self.slack_api_url)

    def _both_tokens(self) -> tuple[str, str]:
        if not (self.slack_bot_token and self.slack_app_token):
            raise Refusal("command.half_slack")
        return self.slack_bot_token.get_secret_value(), self.slack_app_token.get_secret_value()
