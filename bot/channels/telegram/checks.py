"""Asks Telegram whether the token will do, without taking a message from `serve`."""

from telegram import Bot
from telegram.error import InvalidToken, TelegramError

from bot.channels.checks import Finding, unreachable
from prompts.catalog import say


async def check_telegram(token: str, api_url: str) -> list[Finding]:
    bot = Bot(token, base_url=f"{api_url.rstrip('/')}/bot")
    try:
        async with bot:
            me, webhook = bot.bot, await bot.get_webhook_info()
    except InvalidToken:
        return [("fail", say("channels.telegram_token"))]
    except TelegramError as error:
        return [unreachable("Telegram", error)]
    findings: list[Finding] = [("ok", say("doctor.telegram_bot", name=me.username))]
    if webhook.url:
        findings.append(("fail", say("channels.telegram_webhook")))
    if not me.can_join_groups:
        findings.append(("warn", say("doctor.telegram_no_groups")))
    elif not me.can_read_all_group_messages:
        findings.append(("warn", say("doctor.telegram_privacy")))
    return findings
