"""`digest`, and what the scheduled messages say. A refusal, or nothing to say, sends nothing."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, Literal, get_args

from bot.channels.terminal import PLATFORM as TERMINAL
from bot.conversation import history
from bot.conversation.display import short
from bot.conversation.field import constraints, questions, reports, review, update
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload
from bot.conversation.planner import owner_report, progress
from bot.conversation.replies import Ask, Reply, in_rows
from bot.conversation.roles import PLANNER
from bot.conversation.shared.forecasts import if_any
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from bot.messages import INCOMING
from engine.language.days import monday_of
from engine.language.model import Facts, Report
from engine.language.words import means
from engine.progress.commitments import Commitment, weeks
from engine.progress.forecast_words import Words
from engine.refusal import Refusal
from storage.digests import Digest
from storage.questions import Question

_OVERDUE_SHOWN, _MOVED_SHOWN = 10, 6
Reason = Literal[
    "labour", "materials", "equipment", "weather", "prior_work", "information", "inspection", "replanned"
]


class Reminder(Payload):
    kind = "reminder"


class MilestonesMoved(Payload):
    """It has no buttons, and records what the planner was last told."""

    kind = "milestones_moved"
    version: int
    days: dict[str, int]  # against that version, by key; the finish has none


class Missed(Payload):
    kind = "miss"
    missed: int  # the task
    monday: date


def takes(turn: Turn, argument: str) -> bool:
    return means(argument, "off") or means(argument, "on") or update.names_scope(turn, argument)


def digest(turn: Turn, argument: str) -> Outcome:
    message, project = turn.message, turn.opened.project
    if message.platform == TERMINAL:
        raise Refusal("digest.not_here")
    scope = "" if means(argument, "on") or means(argument, "off") else update.scope_of(turn, argument)
    # A topic is a place to post in. A thread that this very message opens is not.
    thread = "" if message.thread == message.message else message.thread
    asked = INCOMING.dump_json(replace(message, text="", message="", reply_to="", thread=thread)).decode()

    def change() -> Reply:
        if means(argument, "off"):
            turn.store.digests.switch_off(project, message.platform, message.chat)
            return turn.reply("digest.off")
        turn.store.digests.switch_on(Digest(project, message.platform, message.chat, asked, scope))
        lines = [turn.say("digest.on", timezone=turn.project.timezone)]
        lines += [turn.say("digest.on_planner")] if turn.roles & PLANNER else []
        return Reply("\n".join([*lines, turn.say("digest.how")]))

    return change


def walk(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    return update.begin(turn, job["scope"], for_all=not turn.message.private) or []


def report(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    end = date.fromisoformat(job["day"])
    ledger = ledger_of(turn)
    days = [mention.sent for task in ledger.tasks for mention in task.mentions]
    days += [verdict.on for verdict in ledger.approved.values()]
    has_news = any(end - timedelta(7) < day <= end for day in days)
    return owner_report.run(turn, {"through": job["day"]}) if has_news else []


def _moved_milestones(turn: Turn) -> list[Reply]:
    """Those whose forecast is not what it was at the last warning, or in the update."""
    if not turn.roles & PLANNER or not (forecast := if_any(turn)):
        return []
    last, words = history.newest(turn, MilestonesMoved, turn.project.id), Words(forecast, turn.language)
    told = last.data.days if last and last.data.version == turn.opened.version else {}
    names = {"": turn.say("report.finish")} | {each.key: short(each.name) for each in forecast.milestones}
    days = {key: forecast.moved(key or None) for key in names}
    if not (moved := [key for key in names if days[key] != told.get(key, 0)]):
        return []
    lines = [
        f"• {names[key]}: {words.outcome(forecast.approved, key or None)}" for key in moved[:_MOVED_SHOWN]
    ]
    lines += [turn.say("answers.more", count=len(moved) - _MOVED_SHOWN)] if moved[_MOVED_SHOWN:] else []
    asked = Ask(MilestonesMoved(version=turn.opened.version, days=days), typed=False)
    return [Reply("\n".join([turn.say("forecast.digest"), *lines]), asked)]


def reminder(turn: Turn, _: Mapping[str, Any]) -> Outcome:
    counts = {
        "review": len(review.waiting(turn)),
        "progress": len(turn.ledgers.current(turn.today).pending(turn.today)) if turn.roles & PLANNER else 0,
    }
    waiting = [name for name, count in counts.items() if count]
    text = "\n".join(turn.say(f"digest.awaits_{name}", count=counts[name]) for name in waiting)
    overdue = [each for each in constraints.held_up(turn) if each.is_overdue(turn.today)]
    lines = [
        turn.say("constraints.overdue"),
        *(f"⛔ {constraints.line(turn, each)}" for each in overdue[:_OVERDUE_SHOWN]),
    ]
    replies = [Reply("\n".join(lines))] if overdue else []
    replies += _moved_milestones(turn)
    return (
        [*replies, Reply(text, Ask(Reminder(), [turn.options(*waiting)], typed=False))]
        if waiting
        else replies
    )


def answer_reminder(turn: Turn, _: Question[Reminder], answer: Literal["review", "progress"]) -> Outcome:
    if answer == "review":
        return review.review(turn, "")
    turn.require(PLANNER)
    return progress.progress(turn, "")


def _unexplained(turn: Turn, monday: date) -> list[Commitment]:
    last = [week for week in weeks(ledger_of(turn), turn.today) if week.monday == monday]
    return [each for week in last for each in week.commitments if not (each.kept or each.reason)]


def _ask_why(turn: Turn, monday: date, after: int, lead: str = "") -> list[Reply]:
    missed = sorted((c for c in _unexplained(turn, monday) if c.task.id > after), key=lambda c: c.task.id)
    if not missed:
        return [Reply(lead)] if lead else []
    task, day = missed[0].task, questions.when(turn, missed[0].due)
    text = turn.say("digest.missed", task=short(task.label), date=day, count=len(missed))
    rows = in_rows(turn.options(*get_args(Reason), "skip"), 3)
    ask = Ask(Missed(missed=task.id, monday=monday), rows, typed=False)
    return [Reply(f"{lead}\n\n{text}".strip(), ask)]


def misses(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    return _ask_why(turn, monday_of(date.fromisoformat(job["day"])) - timedelta(7), 0)


def answer_miss(turn: Turn, question: Question[Missed], answer: Reason | Literal["skip"]) -> Outcome:
    task, monday = turn.store.tasks.get(turn.project.id, question.data.missed), question.data.monday
    if answer == "skip":
        return _ask_why(turn, monday, task.id) or turn.reply("chat.left_as_is")
    reason = question.options[answer]

    def change() -> list[Reply]:
        reports.note(turn, task, reason, Report(task.text, Facts(reason=reason), turn.today))
        return _ask_why(turn, monday, task.id, f"✓ “{short(task.text)}” · {reason}")

    return change
