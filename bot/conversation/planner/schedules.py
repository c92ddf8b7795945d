"""A master schedule arrives: the first of a project, or an update."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from bot.conversation.admin import projects
from bot.conversation.display import day, short, summary, title
from bot.conversation.planner import owner_report
from bot.conversation.planner.proposals import ledger_of
from bot.conversation.turn import ADMIN, PLANNER, Answer, Ask, Reply, Turn
from bot.runtime.workshop import OpenSchedule
from engine.language.words import means
from engine.plans.model import ReadOptions, Schedule
from engine.plans.updates import Update, compare
from engine.refusal import Refusal
from storage.questions import Question
from storage.uploads import Upload

_EXAMPLES = 3


def take(
    turn: Turn, upload: Upload, options: ReadOptions, schedule: Schedule, confirmed_as: str, note: str
) -> Answer:
    """`confirmed_as` is "replace", "new" or "baseline" once the planner has answered a doubt."""
    turn.require(PLANNER)
    starts_project = confirmed_as == "new" or (not turn.chosen and turn.message.private)
    current = None if starts_project else turn.workshop.schedule(turn.project.id)
    if current and (confirmed_as == "baseline" or means(turn.message.text, "baseline")):
        return owner_report.set_baseline(turn, upload.name, schedule)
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
    approvals = _approvals(turn, schedule) if current else []

    def activate() -> Reply:
        if starts_project:
            projects.create(turn, schedule.name or upload.name)
        version = turn.store.schedules.current(turn.project.id)
        if (version and version.id) != (current and current.version):
            raise Refusal("schedules.changed_meanwhile")
        change = turn.record("schedule", short(upload.name))
        added = turn.store.schedules.add(
            change, turn.store.uploads.keep(upload, turn.project.id), options, schedule
        )
        turn.workshop.keep(OpenSchedule(turn.project.id, added, schedule, index))
        lines = [*filter(None, (summary(schedule, turn.language), note)), ""]
        if not update:
            lines += (
                [turn.say("projects.timezone_set", timezone=turn.project.timezone)]
                if starts_project and turn.message.timezone
                else []
            )
            return Reply("\n".join([*lines, turn.say("schedules.ready")]))
        return turn.undoable("\n".join([*lines, *_differences(turn, update), *approvals]), change)

    return activate


def _approvals(turn: Turn, schedule: Schedule) -> list[str]:
    """What the update does to the approvals that stand."""
    if not turn.store.progress.verdicts(turn.project.id):
        return []
    before, after = ledger_of(turn), ledger_of(turn, schedule)
    gone = [verdict for key, verdict in before.approved.items() if key not in after.approved]
    held = sum(verdict.proposal.key in after.activities and after.holds(verdict) for verdict in gone)
    counts = {"holds": held, "reopens": len(gone) - held}
    return [turn.say(f"approval.update_{key}", count=count) for key, count in counts.items() if count]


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
    ask = Ask("replace", {"upload": upload.id, "options": asdict(options)}, [buttons])
    return Reply(f"{summary(new, turn.language)}\n\n{doubt}", ask)


def answer_replace(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    if value == "cancel":
        return turn.reply("chat.left_as_is")
    if value == "new":
        turn.require(ADMIN)
    turn.start_job("file", {**question.data, "as": value}, holds=True)
    return []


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
