"""`suggest`: tasks for one activity, to keep, reword or replace."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.conversation.display import numbered, short, title
from bot.conversation.field import search
from bot.conversation.field.linking import MAX_TASK
from bot.conversation.turn import Answer, Ask, Option, Reply, Turn
from bot.runtime.slow import slowly
from engine.language.words import first_word, means
from engine.plans.model import Activity
from engine.progress.judge import Link
from engine.progress.model import Scope
from engine.refusal import Refusal
from storage.questions import Question

_CLEAR = 0.8
_REWORDING = re.compile(r"(\d)\s*[:=]\s*(\S.*)")


def suggest(turn: Turn, argument: str) -> Answer:
    while means(first_word(argument)[0], "for"):
        argument = first_word(argument)[1]
    if not argument:
        raise Refusal("suggesting.for_what")
    if activity := turn.opened.by_id.get(argument.lstrip("#").casefold()):
        return _offer(turn, activity)
    found = search.search(turn, argument).candidates[:5]
    if found[0].probability >= _CLEAR:
        return _offer(turn, found[0].activity)
    activities = [candidate.activity for candidate in found]
    buttons = [Option(str(number), str(number)) for number in range(1, len(activities) + 1)]
    ask = Ask("suggest_for", {"keys": [activity.key for activity in activities]}, [buttons])
    return Reply(f"{turn.say('suggesting.which')}\n{numbered(turn, activities)}", ask)


def _activity(turn: Turn, key: str) -> Activity:
    if key not in turn.opened.by_key:
        raise Refusal("linking.stale")
    return turn.opened.by_key[key]


def read_which(turn: Turn, _: Question, text: str) -> str | None:
    activity = turn.opened.by_id.get(text.lstrip("#").casefold())
    return f"#{activity.key}" if activity else None


def answer_which(turn: Turn, question: Question, value: str) -> Answer:
    turn.close(question, value)
    return _offer(
        turn, _activity(turn, value[1:] if value[0] == "#" else question.data["keys"][int(value) - 1])
    )


def _offer(turn: Turn, activity: Activity, shown: Sequence[str] = (), seed: int = 0) -> Reply:
    opened = turn.opened
    found = slowly(
        "suggesting",
        (opened.version, activity.key, *shown, seed),
        lambda: turn.workshop.suggester(opened).suggest(activity.key, shown, seed),
    )
    if not found:
        return turn.reply("suggesting.no_more" if shown else "suggesting.nothing", activity=title(activity))
    return _listed(turn, activity, [[each.text, each.confirmed_on] for each in found], shown, seed)


def _listed(turn: Turn, activity: Activity, tasks: list[list[str]], shown: Sequence[str], seed: int) -> Reply:
    lines = [turn.say("suggesting.heading", activity=title(activity))]
    for number, (text, source) in enumerate(tasks, 1):
        lines.append(f"{number}. {text}" + (turn.say("suggesting.own_words", id=source) if source else ""))
    buttons = [Option(str(number), str(number)) for number in range(1, len(tasks) + 1)]
    data = {"key": activity.key, "tasks": tasks, "shown": list(shown), "seed": seed}
    return Reply(
        "\n".join([*lines, turn.say("suggesting.how")]),
        Ask("suggestions", data, [buttons, turn.options("all", "more")]),
    )


def read_answer(_turn: Turn, _question: Question, text: str) -> str | None:
    if means(text, "yes") or means(text, "none") or means(text, "no"):
        return "all" if means(text, "yes") else "none"
    if _REWORDING.fullmatch(text):
        return text
    word, rest = first_word(text)
    numbers = re.fullmatch(r"\d(?:(?:[\s,+&]|and|e)+\d)*\.?", rest if means(word, "keep") else text)
    return " ".join(re.findall(r"\d", numbers[0])) if numbers else None


def answer(turn: Turn, question: Question, value: str) -> Answer:
    data, activity = question.data, _activity(turn, question.data["key"])
    tasks: list[list[str]] = data["tasks"]
    reworded = _REWORDING.fullmatch(value)
    numbers = (
        range(1, len(tasks) + 1)
        if value == "all"
        else list(map(int, re.findall(r"\d", reworded[1] if reworded else value)))
    )
    if not all(1 <= number <= len(tasks) for number in numbers):
        raise Refusal("suggesting.out_of_range", count=len(tasks))
    if not (turn.message.press and value.isdigit()):  # a tap keeps one, and leaves the rest on offer
        turn.close(question, value)
    if value == "none":
        return turn.reply("chat.left_as_is")
    if value == "more":
        return _offer(turn, activity, [*data["shown"], *(text for text, _ in tasks)], data["seed"] + 1)
    if reworded:
        tasks[numbers[0] - 1] = [short(reworded[2], MAX_TASK), ""]
        return _listed(turn, activity, tasks, data["shown"], data["seed"])
    texts = [tasks[number - 1][0] for number in dict.fromkeys(numbers)]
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
        tasks.decide(change, task.id, {activity.key: scope}, [activity.key])
    kept = turn.say("suggesting.kept", count=len(new), activity=title(activity))
    return turn.undoable("\n".join([kept, *(f"• {task.text}" for task in new)]), change)
