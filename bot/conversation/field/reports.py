"""Progress on a task that is known: noted without a second question, unless the task might be its twin."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bot.conversation import history
from bot.conversation.field import effects, review
from bot.conversation.field.offers import Offer, details, judged, present, quoted
from bot.conversation.field.subject import AboutTask, Noted, receipt
from bot.conversation.outcome import Close, Outcome, Within
from bot.conversation.replies import Reply
from bot.conversation.roles import FIELD
from bot.conversation.shared.activities import titles
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from engine.language.model import Facts, Report
from engine.progress.effects import Effect
from engine.progress.model import WHOLE, Scope
from engine.progress.twins import twins_of
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Task

_NEARLY_DONE, _USUAL_REWORK = 99, 10  # percent


def note(turn: Turn, task: Task, line: str, report: Report, scopes: effects.Links | None = None) -> int:
    change = turn.record("mention", quoted(task.text, report.facts.percent, details(turn, report)))
    turn.store.tasks.mention(change, task.id, line, turn.today, report.facts, report.day)
    if scopes:
        turn.store.scopes.add([(change, task.id, key, scope) for key, scope in scopes.items()])
    message, reports = turn.message, turn.store.reports
    place = message.platform, message.chat, message.message or message.event
    reports.trace(change, place, turn.seconds, turn.corrects)
    for photo in turn.photos:
        reports.add_photo(change, turn.store.uploads.keep(photo, turn.project.id))
    return change


def is_vague(turn: Turn, task: Task) -> bool:
    """Whether its words fit other activities as well as the one that it is linked to."""
    if not task.decision or not review.is_settled(turn, task):
        return False
    twins, by_key = twins_of(turn.opened.schedule), turn.opened.by_key
    return any(twins.is_vague(task.text, task.context, by_key[key]) for key in task.decision.keys)


def doubt_about(turn: Turn, task: Task | None, report: Report) -> Offer | None:
    """The question to ask before news of "pour slab" goes where it went last time."""
    if not task or not task.decision or not task.decision.keys or report.facts == Facts():
        return None
    if not review.is_settled(turn, task):
        return None
    offer = review.ranked_again(turn, task)
    if offer.view == "which" and set(task.decision.keys) <= {key for _, key in offer.choices}:
        return offer
    return offer.as_list() if is_vague(turn, task) else None


def outcome(turn: Turn, keys: Sequence[str], found: Sequence[Effect]) -> str:
    """The activities, with what the task does to each if it has progress."""
    return ";\n".join(effects.described(turn, each) for each in found) or titles(turn, keys)


def flip_of(found: Sequence[Effect]) -> list[str]:
    """The button that says the opposite."""
    return ["part" if all(each.whole for each in found) else "whole"] if found else []


def known(turn: Turn, task: Task, report: Report, change: int, state: str = "linking.known") -> Reply:
    task = turn.store.tasks.get(turn.project.id, task.id)
    keys = task.decision.keys if task.decision else ()
    found = effects.of_last_report(turn, task.id) if report.facts.is_progress else []
    where = (
        turn.say(state, activities=outcome(turn, keys, found)) if keys else turn.say("linking.known_outside")
    )
    heading = quoted(task.text, report.facts.percent, details(turn, report))
    text = "\n".join([heading, where, *effects.float_lines(turn, task.id)])
    return receipt(turn, text, task.id, change, [*flip_of(found), "change", "undo"])


def judged_anew(turn: Turn, task: Task, report: Report) -> dict[str, Scope]:
    """A linked task is judged again at its first percent, and follows what was chosen for its twins since."""
    if not task.decision or not report.facts.is_progress:
        return {}
    stored = turn.store.scopes.judged(turn.project.id, [task.id])[task.id]
    [anew] = effects.judged(turn, [(replace(task, percent=report.facts.percent), task.decision.keys)])
    return {
        key: now
        for key, now in anew.items()
        if key in stored and now.whole != stored[key].whole
        if now.certain or (task.percent is None and not stored[key].certain)
    }


def on_top_of(task: Task | None, report: Report) -> Report:
    """Gives "another 10%" and rework their percent, where the task has one. More work never finishes it."""
    if not task or task.percent is None or report.facts.percent is not None:
        return report
    if report.more:
        now = max(min(task.percent + report.more, _NEARLY_DONE), task.percent)
    elif report.facts.rework:
        now = round(task.percent * (1 - (report.undone or _USUAL_REWORK) / 100))
    else:
        return report
    return replace(report, facts=replace(report.facts, percent=now))


def follow_up(turn: Turn, report: Report, question: Question[AboutTask] | None) -> Outcome:
    if not question or (question.project != turn.project.id and not turn.message.reply_to):
        raise Refusal("progress.which_task")
    turn = turn.switched_to(question.project, FIELD)
    task = turn.store.tasks.get(turn.project.id, question.data.task)
    report, line = on_top_of(task, report), report.text
    if review.is_settled(turn, task):
        scopes = judged_anew(turn, task, report)
        return Within(
            turn, lambda: known(turn, task, report, note(turn, task, line, report, scopes), "progress.noted")
        )
    asked = history.of_kind(question, Offer)
    current = asked and set(asked.data.keys) <= turn.opened.by_key.keys()
    offer = asked.data if asked and current else review.ranked_again(turn, task)
    stated = offer.percent if report.facts.percent is None else report.facts.percent
    offer = judged(turn, offer.but(percent=stated, details=details(turn, report)), task.text, task.context)

    def change() -> Outcome:
        note(turn, task, line, report)
        closed = [Close(asked, "progress")] if asked and asked.person == turn.person.id else []
        return [*closed, present(turn, offer)]

    return Within(turn, change)


def change_link(turn: Turn, _: str) -> Outcome:
    if not (last := history.just_asked(turn, Noted)):
        raise Refusal("linking.change_what")
    return answer(turn, last, "change")


def answer(turn: Turn, question: Question[Noted], answer: Literal["change", "whole", "part"]) -> Outcome:
    if answer == "change":
        return review.ask_again(turn, question.data.task)
    return flip(turn, question.data.task, question.data.change or 0, answer == "whole")


def flip(turn: Turn, number: int, shown_by: int, whole: bool) -> Outcome:
    """Makes the task the whole of its activities, or a part, for as long as the change `shown_by` stands."""
    task = turn.store.tasks.get(turn.project.id, number)
    if not (task.decision and task.decision.keys and review.is_settled(turn, task)):
        raise Refusal("chat.stale_button")
    keys, share = task.decision.keys, WHOLE if whole else None

    def change() -> Reply:
        project, store = turn.project.id, turn.store
        if (
            not store.changes.standing(project, shown_by)
            or store.tasks.get(project, number).decision != task.decision
        ):
            raise Refusal("chat.stale_button")
        if all(each.whole == whole for each in effects.of_last_report(turn, number)):
            raise Refusal("chat.answered")
        approved = ledger_of(turn, keys=keys).approved
        named = {"task": quoted(task.text, task.percent), "activities": titles(turn, keys)}
        recorded = turn.record(
            "weight", turn.say("effects.is_whole" if whole else "effects.is_part", **named)
        )
        for key in keys:
            store.scopes.set_share(recorded, number, key, share)
        found = effects.of_last_report(turn, number)
        lines = [named["task"], turn.say("effects.now", activities=outcome(turn, keys, found))]
        if any(
            ledger_of(turn, keys=keys).approved.get(key) != approved[key] for key in keys if key in approved
        ):
            lines.append(turn.say("effects.approval_lost"))
        return receipt(turn, "\n".join(lines), number, recorded, [*flip_of(found), "undo"])

    return change
