"""`baseline`: the schedule that the report compares with."""

from bot.conversation.display import short
from bot.conversation.outcome import Outcome
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.turn import Turn
from bot.runtime import stored_schedules
from engine.plans.model import Schedule
from engine.refusal import Refusal
from storage.questions import Question

_VERSIONS_SHOWN = 12


class WhichBaseline(Payload):
    kind = "baseline"
    versions: list[tuple[int, str]]  # each one's number and file name


def baseline(turn: Turn, argument: str) -> Outcome:
    versions = turn.store.progress.versions(turn.project.id)
    if not versions:
        raise Refusal("schedules.none_yet")
    if argument.isdecimal() and len(argument) < 5 and 1 <= int(argument) <= len(versions):
        version, name = versions[int(argument) - 1]
        return set_baseline(turn, name, stored_schedules.load(turn.store, version))
    current = turn.store.progress.baseline(turn.project.id)
    numbered = list(enumerate(versions, 1))
    numbered = numbered[:2] + numbered[2:][2 - _VERSIONS_SHOWN :]
    lines = [turn.say("report.baseline_is", name=current.name)] if current else []
    lines += [turn.say("report.which_baseline"), *(f"{n}. {name}" for n, (_, name) in numbered)]
    buttons = (Option(n, str(n)) for n, _ in numbered)
    return Reply("\n".join(lines), Ask(WhichBaseline(versions=versions), in_rows(buttons, 6)))


def answer(turn: Turn, question: Question[WhichBaseline], number: int) -> Outcome:
    version, name = question.data.versions[number - 1]
    return set_baseline(turn, name, stored_schedules.load(turn.store, version))


def set_baseline(turn: Turn, name: str, schedule: Schedule) -> Outcome:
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
