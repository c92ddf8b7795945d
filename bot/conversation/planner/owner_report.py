"""`report` and `baseline`: the summary and the PDF for an owner's meeting."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from bot.conversation.display import day, short
from bot.conversation.field import photos
from bot.conversation.planner import closing
from bot.conversation.planner.proposals import ledger_of
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn, in_rows
from bot.messages import File
from engine.plans.model import Schedule
from engine.plans.updates import compare
from engine.progress.review import review
from engine.progress.summary import summary
from engine.refusal import Refusal
from storage.questions import Question

_VERSIONS_SHOWN = 12


def takes_day(_: Turn, argument: str) -> bool:
    return bool(closing.names_day(argument))


def report(turn: Turn, argument: str) -> Answer:
    through = closing.day_named(turn, argument) if argument else closing.cut_off(turn)
    turn.start_job("report", {"through": through.isoformat()}, holds=True)
    return []


def _previous(turn: Turn) -> Schedule | None:
    """The update before this one; a file sent again with the same data date is no update."""
    current = turn.opened.schedule
    for version, _ in reversed(turn.store.progress.versions(turn.project.id)[:-1]):
        earlier = turn.store.schedules.load(version)
        if not (earlier.data_date and current.data_date) or earlier.data_date < current.data_date:
            return None if compare(earlier, current).other_project else earlier
    return None


def run(turn: Turn, job: Mapping[str, Any]) -> Answer:
    from engine.progress.pdf import report_pdf

    through, ledger = date.fromisoformat(job["through"]), ledger_of(turn)
    if ledger.schedule.data_date and (ledger.schedule.data_date - through).days > 1:
        raise Refusal("report.too_early", date=day(ledger.schedule.data_date, turn.language))
    baseline = turn.store.progress.baseline(turn.project.id)
    found = review(ledger, through, _previous(turn), baseline.schedule if baseline else None)
    content = report_pdf(
        found,
        turn.project.name,
        baseline.name if baseline else "",
        turn.language,
        photos.pictures(turn, through),
    )
    lines = [turn.say("report.heading", name=turn.project.name, date=day(through, turn.language))]
    lines += [f"• {line}" for line in summary(found, turn.language)]
    lines += [] if baseline else [turn.say("report.name_baseline")]
    return Reply("\n".join(lines), file=File(f"report-{through}.pdf", content), private=True)


def baseline(turn: Turn, argument: str) -> Answer:
    versions = turn.store.progress.versions(turn.project.id)
    if not versions:
        raise Refusal("schedules.none_yet")
    if argument.isdecimal() and len(argument) < 5 and 1 <= int(argument) <= len(versions):
        version, name = versions[int(argument) - 1]
        return set_baseline(turn, name, turn.store.schedules.load(version))
    current = turn.store.progress.baseline(turn.project.id)
    numbered = list(enumerate(versions, 1))
    numbered = numbered[:2] + numbered[2:][2 - _VERSIONS_SHOWN :]
    lines = [turn.say("report.baseline_is", name=current.name)] if current else []
    lines += [turn.say("report.which_baseline"), *(f"{n}. {name}" for n, (_, name) in numbered)]
    buttons = (Option(str(n), str(n)) for n, _ in numbered)
    return Reply("\n".join(lines), Ask("baseline", {"versions": versions}, in_rows(buttons, 6)))


def answer_baseline(turn: Turn, question: Question, value: str) -> Answer:
    version, name = question.data["versions"][int(value) - 1]
    turn.close(question, value)
    return set_baseline(turn, name, turn.store.schedules.load(version))


def set_baseline(turn: Turn, name: str, schedule: Schedule) -> Answer:
    keys = turn.opened.by_key.keys()
    shared = sum(activity.key in keys for activity in schedule.activities)
    if not shared:
        raise Refusal("report.other_baseline")

    def change() -> Reply:
        recorded = turn.record("baseline", short(name))
        turn.store.progress.set_baseline(recorded, schedule)
        return turn.undoable(
            turn.say("report.baseline_set", name=short(name), count=shared, total=len(keys)), recorded
        )

    return change
