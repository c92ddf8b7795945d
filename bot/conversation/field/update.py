"""`update`: asks about each activity that is under way or due, one tap each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.display import path, short, title
from bot.conversation.field import questions, reports
from bot.conversation.field.offers import details, quoted
from bot.conversation.planner.proposals import ledger_of
from bot.conversation.turn import PLANNER, Answer, Ask, Option, Reply, Turn, in_rows
from engine.language.corrections import as_progress, read_correction
from engine.language.model import Facts, Report
from engine.language.reading import read_report
from engine.language.words import means
from engine.plans.model import Activity
from engine.progress.model import WHOLE, Scope
from engine.progress.outlook import Outlook, layout_of
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task

_AT_ONCE, _CHOICES = 8, 12
_MINE, _ALL = "mine", "all"


def names_scope(turn: Turn, argument: str) -> bool:
    """Without it, "update drawings for level 3" is a task."""
    opened = turn.workshop.schedule(turn.chosen.id) if turn.chosen else None
    known = any(means(argument, word) for word in (_MINE, "all_shown", "workbook"))
    return known or bool(opened and layout_of(opened.schedule).named(argument))


def scope_of(turn: Turn, argument: str) -> str:
    if argument and not names_scope(turn, argument):
        raise Refusal("answers.unknown", subject=short(argument, 60))
    return _MINE if means(argument, _MINE) else _ALL if means(argument, "all_shown") else argument


def update(turn: Turn, argument: str) -> Answer:
    if means(argument, "workbook"):
        turn.require(PLANNER)
        turn.start_job("update_workbook", {})
        return []
    return begin(turn, scope_of(turn, argument)) or turn.reply("walk.nothing")


def _waiting(turn: Turn, outlook: Outlook, scope: str) -> list[Activity]:
    waiting = outlook.unanswered(turn.today)
    if scope == _MINE:
        linked = outlook.ledger.linked
        said = {
            key for key in linked if any(m.by == turn.person.name for t in linked[key] for m in t.mentions)
        }
    else:
        said = {each.key for each in outlook.layout.named("" if scope == _ALL else scope)}
    return [each for each in waiting if each.key in said]


def begin(turn: Turn, scope: str, for_all: bool = False) -> Reply | None:
    """The first activity, or the areas to choose from. In a group each person chooses their own."""
    outlook = Outlook(ledger_of(turn), turn.today)
    waiting = _waiting(turn, outlook, scope)
    if not waiting:
        return None
    if for_all or (not scope and len(waiting) > _AT_ONCE):
        return _choices(turn, outlook, scope, "area")
    return _ask(turn, outlook, scope, [], "")


def _choices(turn: Turn, outlook: Outlook, scope: str, by: str) -> Reply:
    layout, waiting = outlook.layout, _waiting(turn, outlook, scope)
    groups = Counter(filter(None, map(layout.area if by == "area" else layout.responsible, waiting)))
    counts = dict(groups.most_common(_CHOICES)) if not scope else {}
    buttons = (Option(str(n), f"{short(name, 36)} ({counts[name]})") for n, name in enumerate(counts, 1))
    other = ["by_area"] if by != "area" else ["by_responsible"] * any(map(layout.responsible, waiting))
    last_row = turn.options("everything", *(() if scope else (_MINE, *other)))
    text = turn.say("walk.choose", count=len(waiting))
    ask = Ask(
        "walk_scope", {"scope": scope, "names": list(counts)}, [*in_rows(buttons, 1), last_row], typed=False
    )
    return Reply(text, ask)


def answer_scope(turn: Turn, question: Question, value: str) -> Answer:
    if value.startswith("by_"):
        return _choices(turn, Outlook(ledger_of(turn), turn.today), "", value.removeprefix("by_"))
    scopes = {"everything": question.data["scope"] or _ALL, _MINE: _MINE}
    return begin(turn, scopes.get(value) or question.data["names"][int(value) - 1]) or turn.reply(
        "walk.nothing"
    )


def _ask(turn: Turn, outlook: Outlook, scope: str, skipped: Sequence[str], lead: str) -> Reply:
    waiting = [each for each in _waiting(turn, outlook, scope) if each.key not in skipped]
    if not waiting:
        return Reply(f"{lead}\n{turn.say('walk.finished')}".strip())
    activity = waiting[0]
    now = outlook.position(activity).values.percent
    steps = [each for each in (10, 25, 50, 75, 90, 95) if each > now][:4]
    about = [
        path(activity),
        questions.state(turn, outlook, activity),
        *questions.news(turn, outlook, activity),
    ]
    lines = [*[lead, ""] * bool(lead), turn.say("walk.step", activity=title(activity), count=len(waiting))]
    rows = [
        turn.options("unchanged", "done", "blocked"),
        [Option(f"{each}%", f"{each}%") for each in steps],
        turn.options("skip", "stop"),
    ]
    data = {"key": activity.key, "scope": scope, "skipped": list(skipped), "day": turn.today.isoformat()}
    return Reply(
        "\n".join([*lines, *(f"     {line}" for line in about if line)]), Ask("walk", data, rows, typed=False)
    )


def resumed(turn: Turn, question: Question) -> Reply:
    return _ask(
        turn, Outlook(ledger_of(turn), turn.today), question.data["scope"], question.data["skipped"], ""
    )


def read_status(turn: Turn, text: str) -> Report | None:
    """News that names no task of its own."""
    if means(text, "unchanged"):
        return Report("", Facts(), turn.today)
    report = read_report(as_progress(text), turn.today)
    return None if report.task or report.facts == Facts() else report


def read_answer(turn: Turn, question: Question, text: str) -> str | None:
    fresh = turn.message.reply_to or question.data["day"] == turn.today.isoformat()
    is_status = (
        fresh and len(text) < 200 and not read_correction(text, turn.today) and read_status(turn, text)
    )
    return text if is_status else None


def own_text(activity: Activity) -> str:
    return f"{'#' * activity.id.isdecimal()}{activity.id} {activity.name}"


def own_task(turn: Turn, activity: Activity, change: int | None = None) -> Task:
    """The task that is the activity itself, linked to it by `change` or by one of its own."""
    store = turn.store
    task = store.tasks.ensure(turn.project.id, own_text(activity))
    if task.decision and task.decision.keys != (activity.key,):  # its reports stay where they were put
        store.tasks.retire(task.id)
        task = store.tasks.ensure(turn.project.id, own_text(activity))
    if (
        not task.decision
        or store.scopes.shares(turn.project.id, [task.id])[task.id].get(activity.key) != WHOLE
    ):
        change = change or turn.record("weight", title(activity))
        store.tasks.decide(change, task.id, {activity.key: Scope(whole=True, certain=True)}, [activity.key])
        store.scopes.set_share(change, task.id, activity.key, WHOLE)
    return task


def answer(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    scope, skipped, activity = (
        question.data["scope"],
        question.data["skipped"],
        turn.opened.by_key.get(question.data["key"]),
    )
    if value == "stop":
        return turn.reply("walk.stopped")
    if value == "skip" or not activity:
        return _ask(turn, Outlook(ledger_of(turn), turn.today), scope, [*skipped, question.data["key"]], "")
    said = question.options[value].lower() if value in question.options else value
    report = read_status(turn, value)
    assert report
    if value == "blocked":
        report = replace(report, facts=Facts(blocked=said))

    def change() -> Reply:
        reports.note(turn, own_task(turn, activity), said, report)
        noted = quoted(
            title(activity), report.facts.percent, details(turn, report) or said * (report.facts == Facts())
        )
        return _ask(turn, Outlook(ledger_of(turn), turn.today), scope, skipped, f"✓ {noted}")

    return change
