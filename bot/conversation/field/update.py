"""`update`: asks about each activity that is under way or due, one tap each."""

from collections import Counter
from datetime import date
from typing import Literal

from bot.conversation import history
from bot.conversation.display import path, short, title
from bot.conversation.field import effects, questions, reports
from bot.conversation.field.offers import details, quoted
from bot.conversation.outcome import Close, Job, Later, Outcome
from bot.conversation.payloads import Payload, Text
from bot.conversation.replies import Ask, Option, Reply, in_rows
from bot.conversation.roles import PLANNER
from bot.conversation.shared import forecasts
from bot.conversation.shared.statuses import status_in
from bot.conversation.turn import Turn
from engine.language.model import Facts, Report
from engine.language.words import means, plain, spellings
from engine.plans.model import Activity
from engine.progress.model import WHOLE, Scope
from engine.progress.outlook import layout_of
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task

_AT_ONCE, _CHOICES = 8, 12
_MINE, _ALL = "mine", "all"
_SECONDS_TO_RETURN = 1_800
OWN_LINK = "own_link"  # a change that nobody is shown, and so nobody undoes


class WhichScope(Payload):
    kind = "walk_scope"
    scope: str
    names: list[str]


class Step(Payload):
    kind = "walk"
    key: str
    scope: str
    skipped: list[str]
    day: date
    at: float = 0  # when it was asked, in seconds
    repeated: bool = False  # after an aside


StepAnswer = Literal["skip", "stop", "unchanged", "done", "blocked"] | Text


def names_scope(turn: Turn, argument: str) -> bool:
    """Without it, "update drawings for level 3" is a task."""
    known = any(means(argument, word) for word in (_MINE, "all_shown", "workbook"))
    return known or bool(turn.version and layout_of(turn.opened.schedule).named(argument))


def scope_of(turn: Turn, argument: str) -> str:
    if argument and not names_scope(turn, argument):
        raise Refusal("answers.unknown", subject=short(argument, 60))
    return _MINE if means(argument, _MINE) else _ALL if means(argument, "all_shown") else argument


def update(turn: Turn, argument: str) -> Outcome:
    if means(argument, "workbook"):
        turn.require(PLANNER)
        return Job("update_workbook")
    scope = scope_of(turn, argument)
    return Later("forecasting", lambda: begin(turn, scope) or turn.reply("walk.nothing"))


def _waiting(turn: Turn, scope: str) -> list[Activity]:
    waiting = turn.opened.unanswered.of(turn.ledgers, turn.today, turn.opened.projection)
    if scope == _MINE:
        linked = turn.ledgers.part([each.key for each in waiting]).linked
        said = {
            key for key in linked if any(m.by == turn.person.name for t in linked[key] for m in t.mentions)
        }
    else:
        said = {each.key for each in layout_of(turn.opened.schedule).named("" if scope == _ALL else scope)}
    return [each for each in waiting if each.key in said]


def begin(turn: Turn, scope: str, for_all: bool = False) -> Reply | None:
    """The first activity, or the areas to choose from. In a group each person chooses their own."""
    forecasts.fresh_outlook(turn)
    waiting = _waiting(turn, scope)
    if not waiting:
        return None
    if for_all or (not scope and len(waiting) > _AT_ONCE):
        return _choices(turn, scope, "area")
    return _ask(turn, scope, [])


def _choices(turn: Turn, scope: str, by: str) -> Reply:
    layout, waiting = layout_of(turn.opened.schedule), _waiting(turn, scope)
    groups = Counter(filter(None, map(layout.area if by == "area" else layout.responsible, waiting)))
    counts = dict(groups.most_common(_CHOICES)) if not scope else {}
    buttons = (Option(n, f"{short(name, 36)} ({counts[name]})") for n, name in enumerate(counts, 1))
    last_row = turn.options("everything", *(() if scope else (_MINE,)))
    if not scope and (by != "area" or any(map(layout.responsible, waiting))):
        last_row += turn.options("by_responsible" if by == "area" else "by_area")
    text = turn.say("walk.choose", count=len(waiting))
    ask = Ask(WhichScope(scope=scope, names=list(counts)), [*in_rows(buttons, 1), last_row], typed=False)
    return Reply(text, ask)


def answer_scope(
    turn: Turn,
    question: Question[WhichScope],
    answer: Literal["everything", "mine", "by_area", "by_responsible"] | int,
) -> Outcome:
    if isinstance(answer, int):
        scope = question.data.names[answer - 1]
    elif answer.startswith("by_"):
        return _choices(turn, "", answer.removeprefix("by_"))
    else:
        scope = _MINE if answer == _MINE else question.data.scope or _ALL
    return Later("forecasting", lambda: begin(turn, scope) or turn.reply("walk.nothing"))


def _ask(turn: Turn, scope: str, skipped: list[str], lead: str = "", repeated: bool = False) -> Reply:
    waiting = [each for each in _waiting(turn, scope) if each.key not in skipped]
    if not waiting:
        return Reply(f"{lead}\n{turn.say('walk.finished')}".strip())
    activity = waiting[0]
    outlook = forecasts.last_outlook(turn, turn.ledgers.part([activity.key]))
    now = outlook.position(activity).values.percent
    steps = [each for each in (10, 25, 50, 75, 90, 95) if each > now][:4]
    about = [
        path(activity),
        questions.state(turn, outlook, activity),
        *questions.news(turn, outlook, activity),
    ]
    lines = [lead, ""] if lead else []
    lines.append(turn.say("walk.step", activity=title(activity), count=len(waiting)))
    rows = [
        turn.options("unchanged", "done", "blocked"),
        [Option(f"{each}%", f"{each}%") for each in steps],
        turn.options("skip", "stop"),
    ]
    step = Step(
        key=activity.key, scope=scope, skipped=skipped, day=turn.today, at=turn.seconds, repeated=repeated
    )
    return Reply(
        "\n".join([*lines, *(f"     {line}" for line in about if line)]), Ask(step, rows, typed=False)
    )


def under_way(turn: Turn) -> Question[Step] | None:
    """Today's open step, whatever was said since."""
    step = history.newest(turn, Step, turn.project_id)
    return step if step and step.answer is None and step.data.day == turn.today else None


def _is_next(turn: Turn, step: Step) -> bool:
    """An undo brings an earlier activity back."""
    waiting = _waiting(turn, step.scope)
    return next((each.key for each in waiting if each.key not in step.skipped), step.key) == step.key


def after_an_aside(turn: Turn) -> Outcome:
    """Inside a write, after the aside's. One aside repeats the step, and a second ends the update."""
    step = under_way(turn)
    if not step or step.batch == turn.message.event or turn.seconds - step.data.at > _SECONDS_TO_RETURN:
        return []
    last = history.last(turn)
    if any(each.id > step.id for each in history.waiting(turn)) or (
        last and last.id == step.id and _is_next(turn, step.data)
    ):
        return []
    if step.data.repeated:
        return [Close(step, "stop"), turn.reply("walk.stopped")]
    return [Close(step, "aside"), _ask(turn, step.data.scope, step.data.skipped, repeated=True)]


def read_status(turn: Turn, text: str, surely: bool = False) -> Report | None:
    if means(text, "unchanged"):
        return Report("", Facts(), turn.today)
    is_done = plain(text) in spellings("buttons.done")
    return Report("", Facts(100), turn.today) if is_done else status_in(turn, text, surely)


def read_answer(turn: Turn, question: Question[Step], text: str) -> StepAnswer | None:
    fresh = turn.message.reply_to or question.data.day == turn.today
    return Text(text) if fresh and read_status(turn, text) else None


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
        change = change or turn.record(OWN_LINK, title(activity))
        store.tasks.decide(change, task.id, {activity.key: Scope(whole=True, certain=True)})
        store.scopes.set_share(change, task.id, activity.key, WHOLE)
    return task


def answer(turn: Turn, question: Question[Step], answer: StepAnswer) -> Outcome:
    step, activity = question.data, turn.opened.by_key.get(question.data.key)
    if answer == "stop":
        return turn.reply("walk.stopped")
    if answer == "skip" or not activity:
        return _ask(turn, step.scope, [*step.skipped, step.key])
    said = question.options[answer].lower() if isinstance(answer, str) else answer.root
    report = (
        Report("", Facts(blocked=said), turn.today) if answer == "blocked" else read_status(turn, str(answer))
    )
    assert report
    _waiting(turn, _ALL)  # so that the transaction has only its own change to take in

    def change() -> Reply:
        reports.note(turn, task := own_task(turn, activity), said, report)
        stated = details(turn, report) or (said if report.facts == Facts() else "")
        noted = f"✓ {quoted(title(activity), report.facts.percent, stated)}"
        return _ask(turn, step.scope, step.skipped, "\n".join([noted, *effects.float_lines(turn, task.id)]))

    return change
