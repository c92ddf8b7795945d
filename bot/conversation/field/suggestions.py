"""`suggest`: tasks for one activity, to keep, reword or replace."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.conversation.display import numbered, short, title
from bot.conversation.field import search
from bot.conversation.field.work import MAX_TASK
from bot.conversation.outcome import Close, Later, Outcome
from bot.conversation.payloads import ActivityKey, Payload
from bot.conversation.replies import Ask, Reply, numbers
from bot.conversation.shared.activities import activity_named
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from engine.language.words import first_word, means
from engine.plans.model import Activity
from engine.progress.judge import Link
from engine.progress.model import Scope
from engine.refusal import Refusal
from storage.questions import Question

_CLEAR = 0.8
_LEAD = 0.5
_REWORDING = re.compile(r"(\d)\s*[:=]\s*(\S.*)")


class WhichActivity(Payload):
    kind = "suggest_for"
    keys: list[str]


class Suggested(Payload):
    kind = "suggestions"
    key: str
    tasks: list[tuple[str, str]]  # each text, and the activity on which the project confirmed it
    shown: list[str]
    seed: int


@dataclass(frozen=True, slots=True)
class Reworded:
    number: int
    text: str


SuggestedAnswer = Literal["all", "more", "none"] | int | tuple[int, ...] | Reworded


def suggest(turn: Turn, argument: str) -> Outcome:
    while means(first_word(argument)[0], "for"):
        argument = first_word(argument)[1]
    if not argument:
        raise Refusal("suggesting.for_what")
    if activity := activity_named(turn, argument):
        return _offer(turn, activity)
    found = search.search(turn, argument).candidates[:5]
    runner_up = max((each.probability for each in found[1:]), default=0)
    if found[0].probability >= min(_CLEAR, _LEAD + runner_up):  # A wrong guess stores nothing.
        return _offer(turn, found[0].activity)
    activities = [candidate.activity for candidate in found]
    ask = Ask(WhichActivity(keys=[activity.key for activity in activities]), [numbers(len(activities))])
    return Reply(f"{turn.say('suggesting.which')}\n{numbered(turn.language, activities)}", ask)


def _activity(turn: Turn, key: str) -> Activity:
    if key not in turn.opened.by_key:
        raise Refusal("linking.stale")
    return turn.opened.by_key[key]


def read_which(turn: Turn, _: Question[WhichActivity], text: str) -> int | ActivityKey | None:
    activity = activity_named(turn, text)
    return ActivityKey(activity.key) if activity else None


def answer_which(turn: Turn, question: Question[WhichActivity], answer: int | ActivityKey) -> Outcome:
    return _offer(
        turn, _activity(turn, question.data.keys[answer - 1] if isinstance(answer, int) else answer.key)
    )


def _offer(turn: Turn, activity: Activity, shown: Sequence[str] = (), seed: int = 0) -> Later:
    def generate() -> Reply:
        suggester = turn.workshop.suggester(turn.opened, seed)
        from engine.suggesting.drafting import wanted_of

        ledger = ledger_of(turn, keys=[activity.key])
        wanted = wanted_of(ledger, activity, ledger.position(activity.key, turn.today).values.percent)
        suggester.check(wanted)
        [found] = suggester.suggest([replace(wanted, shown=tuple(shown))])
        if not found:
            return turn.reply(
                "suggesting.no_more" if shown else "suggesting.nothing", activity=title(activity)
            )
        tasks = [(each.text, each.confirmed_on) for each in found]
        return _listed(turn, activity, Suggested(key=activity.key, tasks=tasks, shown=list(shown), seed=seed))

    return Later("suggesting", generate)


def _listed(turn: Turn, activity: Activity, suggested: Suggested) -> Reply:
    lines = [turn.say("suggesting.heading", activity=title(activity))]
    for number, (text, source) in enumerate(suggested.tasks, 1):
        lines.append(f"{number}. {text}" + (turn.say("suggesting.own_words", id=source) if source else ""))
    ask = Ask(suggested, [numbers(len(suggested.tasks)), turn.options("all", "more")])
    return Reply("\n".join([*lines, turn.say("suggesting.how")]), ask)


def read_answer(_turn: Turn, _question: Question[Suggested], text: str) -> SuggestedAnswer | None:
    if means(text, "yes") or means(text, "none") or means(text, "no"):
        return "all" if means(text, "yes") else "none"
    if reworded := _REWORDING.fullmatch(text):
        return Reworded(int(reworded[1]), short(reworded[2], MAX_TASK))
    word, rest = first_word(text)
    listed = re.fullmatch(r"\d(?:(?:[\s,+&]|and|e)+\d)*\.?", rest if means(word, "keep") else text)
    return tuple(map(int, re.findall(r"\d", listed[0]))) if listed else None


def answer(turn: Turn, question: Question[Suggested], answer: SuggestedAnswer) -> Outcome:
    outcome = _chosen(turn, question.data, answer)
    # A tap keeps one, and leaves the rest on offer.
    return outcome if turn.message.press and isinstance(answer, int) else [Close(question, answer), outcome]


def _chosen(turn: Turn, suggested: Suggested, answer: SuggestedAnswer) -> Outcome:
    activity, tasks = _activity(turn, suggested.key), dict(enumerate(suggested.tasks, 1))
    match answer:
        case "none":
            return turn.reply("chat.left_as_is")
        case "more":
            return _offer(turn, activity, [*suggested.shown, *dict(suggested.tasks)], suggested.seed + 1)
        case Reworded(number, text) if number in tasks:
            reworded = list((tasks | {number: (text, "")}).values())
            return _listed(turn, activity, suggested.model_copy(update={"tasks": reworded}))
    kept = tuple(tasks) if answer == "all" else answer if isinstance(answer, tuple) else (answer,)
    if not tasks.keys() >= set(kept):
        raise Refusal("suggesting.out_of_range", count=len(tasks))
    texts = [text for number, (text, _) in tasks.items() if number in kept]
    scopes = turn.workshop.scopes(turn.opened, [Link(activity, text) for text in texts])
    # They were offered as the activity's steps.
    steps = {
        text: replace(scope, whole=False, certain=True) for text, scope in zip(texts, scopes, strict=True)
    }
    return lambda: _keep(turn, activity, steps)


def _keep(turn: Turn, activity: Activity, steps: Mapping[str, Scope]) -> Reply:
    project, tasks = turn.project.id, turn.store.tasks
    new = {}
    for text, scope in steps.items():
        task = tasks.ensure(project, text)
        if task.decision and activity.key not in task.decision.keys:  # the same words already mean other work
            task = tasks.ensure(project, text, [activity.name])
        if not task.decision:
            new[task] = scope
    if not new:
        return turn.reply("linking.known", activities=title(activity))
    change = turn.record("link", f"{short('; '.join(task.text for task in new))} → {title(activity)}")
    for task, scope in new.items():
        tasks.mention(change, task.id, task.text, turn.today, None)
        tasks.decide(change, task.id, {activity.key: scope})
    kept = turn.say("suggesting.kept", count=len(new), activity=title(activity))
    return turn.undoable("\n".join([kept, *(f"• {task.text}" for task in new)]), change)
