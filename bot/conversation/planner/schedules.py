"""A master schedule arrives: the first of a project, or an update."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from bot.conversation.display import short, summary, title
from bot.conversation.outcome import Job, Outcome, Within
from bot.conversation.payloads import Payload
from bot.conversation.planner import baseline
from bot.conversation.replies import Ask, Reply
from bot.conversation.roles import ADMIN, PLANNER
from bot.conversation.shared import projects
from bot.conversation.turn import Turn
from bot.runtime.ledgers import Ledgers
from bot.runtime.stored_schedules import basis_of
from bot.runtime.workshop import OpenSchedule
from engine.documents.formats import day
from engine.forecast.basis import Basis
from engine.language.words import means
from engine.plans.model import ReadOptions, Schedule
from engine.plans.updates import Update, compare, with_keys_of
from engine.progress.ledger import Ledger
from engine.progress.tallies import tallies_of
from engine.refusal import Refusal
from storage.questions import Question
from storage.uploads import Upload

_EXAMPLES = 3


class Replacing(Payload):
    kind = "replace"
    upload: int
    options: ReadOptions


def take(
    turn: Turn, upload: Upload, options: ReadOptions, schedule: Schedule, confirmed_as: str, note: str
) -> Outcome:
    """`confirmed_as` is "replace", "new" or "baseline" once the planner has answered a doubt."""
    turn.require(PLANNER)
    starts_project = confirmed_as == "new" or projects.starts_project(turn)
    current = None
    with suppress(Refusal):  # A new schedule takes the place of one that is damaged.
        current = turn.opened if turn.version and not starts_project else None
    schedule = with_keys_of(current.schedule, schedule) if current else schedule
    if current and (confirmed_as == "baseline" or means(turn.message.text, "baseline")):
        return baseline.set_baseline(turn, upload.name, schedule)
    update = compare(current.schedule, schedule) if current else None
    if current and current.schedule == replace(schedule, name=current.schedule.name):
        return turn.reply("schedules.unchanged")
    if current and update and (update.other_project or update.older) and not confirmed_as:
        return _ask_first(turn, upload, options, schedule, current.schedule, update)
    index = turn.workshop.build_index(
        turn.store.projects.next_id() if starts_project else turn.project.id,
        schedule,
        turn.reporter("schedules.indexing", seconds=10),
    )
    basis = basis_of(upload, options, schedule)
    seen = turn.store.changes.newest()
    ledger = (
        Ledger(schedule, [], []) if starts_project else Ledgers(turn.store, turn.project.id, schedule).whole()
    )
    approvals, tallies = _approvals(turn, ledger) if current else [], list(tallies_of(ledger))

    def activate() -> Outcome:
        there = projects.create(turn, schedule.name or upload.name) if starts_project else turn
        project, change = there.project, there.record("schedule", short(upload.name))
        added = turn.store.schedules.add(
            change, turn.store.uploads.keep(upload, project.id), options, schedule
        )
        turn.store.tallies.store(project.id, added, seen, tallies)
        turn.workshop.keep(OpenSchedule(project.id, added, schedule, index, basis=basis))
        lines = [*filter(None, (summary(schedule, turn.language), note)), _checked(turn, basis), ""]
        if update:
            return turn.undoable("\n".join([*lines, *_differences(turn, update), *approvals]), change)
        if starts_project and turn.message.timezone:
            lines.append(turn.say("projects.timezone_set", timezone=project.timezone))
        return Within(there.of_project(project.id), Reply("\n".join([*lines, turn.say("schedules.ready")])))

    return activate


def _checked(turn: Turn, basis: Basis | Refusal) -> str:
    """Whether its logic gives its dates."""
    if isinstance(basis, Refusal):
        return basis.message(turn.language)
    if basis.trust == "dates":
        return turn.say("forecast.checked")
    return " ".join(["⚠", *basis.doubts(turn.language), turn.say("forecast.only_movements")])


def _approvals(turn: Turn, after: Ledger) -> list[str]:
    """What the update does to the approvals that stand."""
    if not after.verdicts:
        return []
    before = Ledger(turn.opened.schedule, after.tasks, after.verdicts)
    ids = defaultdict(list)
    for key, verdict in before.approved.items():
        held = key in after.activities and after.holds(verdict)
        fate = "stands" if key in after.approved else "holds" if held else "reopens"
        ids[fate].append(before.activities[key].id)
    return [
        turn.say(f"approval.update_{fate}", count=len(ids[fate]), ids=short(", ".join(ids[fate]), 80))
        for fate in ("holds", "reopens", "stands")
        if ids[fate]
    ]


def _ask_first(
    turn: Turn, upload: Upload, options: ReadOptions, new: Schedule, old: Schedule, update: Update
) -> Reply:
    if update.other_project or not old.data_date:
        doubt = turn.say("schedules.other_project", name=turn.project.name)
    else:
        doubt = turn.say("schedules.older", date=day(old.data_date, turn.language))
    may_start = turn.person.admin and turn.message.private and update.other_project
    buttons = turn.options(
        *(["new"] if may_start else []),
        "replace",
        *(["baseline"] if update.older and not update.other_project else []),
        "cancel",
    )
    ask = Ask(Replacing(upload=upload.id, options=options), [buttons])
    return Reply(f"{summary(new, turn.language)}\n\n{doubt}", ask)


def answer(
    turn: Turn, question: Question[Replacing], answer: Literal["new", "replace", "baseline", "cancel"]
) -> Outcome:
    if answer == "cancel":
        return turn.reply("chat.left_as_is")
    if answer == "new":
        turn.require(ADMIN)
    return Job("file", {**question.data.model_dump(), "as": answer}, holds=True)


def _differences(turn: Turn, update: Update) -> list[str]:
    def listed(key: str, names: Sequence[str]) -> list[str]:
        return (
            [turn.say(key, count=len(names)), *(f"• {name}" for name in names[:_EXAMPLES])] if names else []
        )

    removed = {activity.key for activity in update.removed}
    decided = turn.store.tasks.decided(turn.project.id)
    orphans = sum(bool(task.decision and removed & set(task.decision.keys)) for task in decided)
    lines = [
        *listed("schedules.added", [title(activity) for activity in update.added]),
        *listed("schedules.renamed", [f"{title(was)} → {short(now.name)}" for was, now in update.renamed]),
        *listed("schedules.removed", [title(activity) for activity in update.removed]),
    ]
    links = turn.say("schedules.orphans", count=orphans) if orphans else turn.say("schedules.links_follow")
    return [*(lines or [turn.say("schedules.same_activities")]), links]
