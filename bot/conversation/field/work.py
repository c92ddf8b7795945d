"""News of work: asks where its reading is in doubt, and then hands on each item."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bot.conversation import history
from bot.conversation.display import percent, short
from bot.conversation.field import constraints, diary, linking, reports
from bot.conversation.field.offers import details
from bot.conversation.field.subject import AboutTask, subject
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply, numbers
from bot.conversation.turn import Turn
from engine.language.constraints import cause_key
from engine.language.corrections import moved
from engine.language.model import Facts, Reading, Report
from engine.refusal import Refusal
from storage.questions import Question
from storage.reports import Said

MAX_ITEMS, MAX_TASK = 20, 500


class News(Payload):
    """All that a message said. Nothing of it is stored until no item is in doubt."""

    kind = "which_reading"
    reports: list[Report]
    notes: list[str]
    together: bool  # the items came in one sentence, or in a log, and get one reply
    subject: int | None  # the question about the task that was last spoken of
    photos: list[int]
    corrects: list[Said]
    asked: int = 0  # the report in question


def take(turn: Turn, text: str) -> Outcome:
    reading = turn.read(text)
    if reading.intent not in ("work", "followup"):
        reading = turn.read(text, "work")
    if reading.fault:
        raise reading.fault
    if len(reading.reports) > MAX_ITEMS or any(len(each.task) > MAX_TASK for each in reading.reports):
        raise Refusal("linking.too_much", lines=MAX_ITEMS, length=MAX_TASK)
    spoken_of = subject(turn)
    news = News(
        reports=[_elsewhere(turn, reading)] if reading.place else list(reading.reports),
        notes=list(reading.notes),
        together=bool(reading.notes) or len(reading.reports) > len(text.strip().splitlines()),
        subject=spoken_of.id if spoken_of else None,
        photos=[each.id for each in turn.photos],
        corrects=list(turn.corrects),
    )
    return _ask_or_take(turn, news)


def _elsewhere(turn: Turn, reading: Reading) -> Report:
    """For "same as yesterday but zone 5": the sender's last work, and only the news that they give now."""
    message = turn.message
    if not (
        said := turn.store.reports.latest(turn.project.id, turn.person.id, message.platform, message.chat)
    ):
        raise Refusal("progress.which_task")
    task = linking.without_ids(turn, turn.store.tasks.get(turn.project.id, said[0].task).text)
    return replace(reading.reports[0], task=moved(task, reading.place))


def _readings(report: Report) -> list[Report]:
    return [
        replace(report, facts=facts, others=()) for facts in dict.fromkeys((report.facts, *report.others))
    ]


def _described(turn: Turn, report: Report) -> str:
    stated = "" if report.facts.percent is None else percent(report.facts.percent)
    return " · ".join(filter(None, (stated, details(turn, report)))) or turn.say("progress.no_progress")


def _must_ask(turn: Turn, report: Report) -> bool:
    task = turn.store.tasks.find(turn.project.id, report.task) if report.task else None
    is_offered = bool(report.task) and not (task and task.decision)
    return bool(report.others) and not (report.likely and is_offered)


def _ask_or_take(turn: Turn, news: News) -> Outcome:
    if doubtful := next((each for each in news.reports if _must_ask(turn, each)), None):
        readings = _readings(doubtful)
        lines = [turn.say("progress.which_reading", text=short(doubtful.text))]
        lines += [f"{number}. {_described(turn, each)}" for number, each in enumerate(readings, 1)]
        asked = news.model_copy(update={"asked": news.reports.index(doubtful)})
        return Reply("\n".join(lines), Ask(asked, [numbers(len(readings)), turn.options("cancel")]))
    lifted, rest = [], []
    for report in news.reports:
        outcome = constraints.lift(turn, report) if report.cleared else None
        lifted += [outcome] if outcome else []
        rest += [report] if not outcome or report.facts != Facts() else []
    return [diary.keep(turn, news.notes), *lifted, _take(turn, rest, news)]


def _take(turn: Turn, items: Sequence[Report], news: News) -> Outcome:
    if not items:
        return []
    if items[0].task:
        return linking.take_reports(turn, items, news.together)
    spoken_of = history.of_kind(history.numbered(turn, news.subject or 0), AboutTask)
    if not spoken_of and cause_key(items[0].facts.blocked):  # with no task at hand, it is news of the cause
        return linking.take_reports(turn, [replace(items[0], task=items[0].facts.blocked)])
    return reports.follow_up(turn, items[0], spoken_of)


def answer(turn: Turn, question: Question[News], answer: int | Literal["cancel"]) -> Outcome:
    if answer == "cancel":
        return turn.reply("chat.left_as_is")
    news, items = question.data, list(question.data.reports)
    items[news.asked] = _readings(items[news.asked])[answer - 1]
    photos = tuple(filter(None, map(turn.store.uploads.get, news.photos)))
    turn = replace(turn, photos=photos, corrects=tuple(news.corrects))
    return _ask_or_take(turn, news.model_copy(update={"reports": items}))
