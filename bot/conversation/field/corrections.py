"""A correction or an edited message replaces a report. Undo brings the old one back."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.conversation import history
from bot.conversation.display import short
from bot.conversation.field import linking, reports, review, work
from bot.conversation.field.items import Linked
from bot.conversation.field.subject import AboutTask
from bot.conversation.outcome import Close, Outcome
from bot.conversation.payloads import Payload, YesOrNo
from bot.conversation.replies import Ask, Reply
from bot.conversation.shared.statuses import status_in
from bot.conversation.turn import Turn
from engine.language.corrections import corrected
from engine.language.model import Correction, Facts, Report
from engine.language.text import stems
from engine.refusal import Refusal
from storage.questions import Question
from storage.reports import Said


class Withdrawing(Payload):
    kind = "withdraw"
    changes: list[int]
    tasks: list[int]


def _theirs(turn: Turn) -> list[Said]:
    return turn.store.reports.latest(
        turn.project.id, turn.person.id, turn.message.platform, turn.message.chat
    )


def _last_message(turn: Turn) -> list[Said]:
    """The reports of the message replied to, or else of today's last."""
    message, said = turn.message, _theirs(turn)
    if not message.reply_to:
        return [each for each in said if each.message == said[0].message and each.sent == turn.today]
    asked = history.replied_to(turn)
    tasks = [each.task for each in said if each.message == message.reply_to]
    if asked:
        shown = asked.data
        tasks = (
            shown.tasks if isinstance(shown, Linked) else [shown.task] if isinstance(shown, AboutTask) else []
        )
    return list(filter(None, (next((each for each in said if each.task == task), None) for task in tasks)))


def _replacing(turn: Turn, old: Sequence[Said], mend: Callable[[Turn], Outcome]) -> Outcome:
    """Runs `mend` in place of the `old` reports. Refuses if a later percent of that day stands."""
    mentions = turn.store.progress.mentions(turn.project.id, [each.task for each in old])
    for each in old:
        later = (
            m for m in mentions[each.task] if m.change > max(o.change for o in old) and m.day == each.day
        )
        if any(mention.facts.percent is not None for mention in later):
            raise Refusal("corrections.overtaken")
    closed = _close_offers(turn, [each.task for each in old], "corrected")
    return [*closed, mend(replace(turn, corrects=tuple(old)))]


def _close_offers(turn: Turn, tasks: Sequence[int], answer: str) -> list[Close]:
    waiting = history.waiting(turn)
    return [Close(q, answer) for q in waiting if isinstance(q.data, AboutTask) and q.data.task in tasks]


def _meant(said: Sequence[Said], correction: Correction) -> Said:
    """Of several items, the one that alone can be meant."""
    for words in map(stems, (correction.wrong, correction.work)):
        said = [each for each in said if words & stems(each.text)] or said
    if len(said) > 1 and correction.facts.percent is not None:
        said = [each for each in said if each.facts.percent not in (None, 100)] or said
    if len(said) > 1:
        raise Refusal("corrections.which")
    return said[0]


def _on_same_task(turn: Turn, old: Said, line: str, report: Report) -> Outcome:
    task = turn.store.tasks.get(turn.project.id, old.task)
    if not review.is_settled(turn, task):
        return linking.take_reports(turn, [replace(report, task=task.text, text=line)])
    return lambda: reports.known(
        turn, task, report, reports.note(turn, task, line, report), "corrections.made"
    )


def _changed_subject(turn: Turn) -> bool:
    last = history.last(turn)
    return bool(last and last.data.changes_subject and not turn.message.reply_to)


def _offer_to_withdraw(turn: Turn, said: Sequence[Said], about: str = "") -> Reply:
    """It asks, because "never mind" may be about something else, and a withdrawal has no undo."""
    named = [each for each in said if not about or stems(about) & stems(each.text)]
    if not named:
        raise Refusal("corrections.nothing")
    asked = Withdrawing(changes=[each.change for each in named], tasks=[each.task for each in named])
    text = turn.say("corrections.withdraw", text=short("; ".join(each.text for each in reversed(named)), 300))
    return Reply(text, Ask(asked, [turn.options("yes", "no")], typed=False))


def answer_withdraw(turn: Turn, question: Question[Withdrawing], answer: YesOrNo) -> Outcome:
    if answer == "no":
        return turn.reply("chat.left_as_is")

    def change() -> Reply:
        if not (withdrawn := turn.withdraw(question.data.changes)):
            raise Refusal("linking.nothing_to_undo")
        return turn.reply("linking.undone_mention", subject="; ".join(each.subject for each in withdrawn))

    return [*_close_offers(turn, question.data.tasks, "undo"), change]


def correct(turn: Turn, text: str) -> Outcome:
    reading, said = turn.read(text), _last_message(turn)
    if not (correction := reading.correction):
        raise reading.fault or Refusal("corrections.nothing")
    has_news = correction.facts != Facts() or bool(correction.day)
    moved_on = _changed_subject(turn)
    if correction.work and not correction.withdrawn and (not said or moved_on):
        return work.take(turn, text)  # with nothing to correct, its words are a new message
    if not said or (moved_on and not has_news):
        raise Refusal("corrections.nothing")
    if not (has_news or correction.place) and correction.withdrawn:
        return _offer_to_withdraw(turn, said, correction.work)
    if not (has_news or correction.place or correction.work):
        raise Refusal("corrections.nothing")
    old = _meant(said, correction)
    was = Report(
        turn.store.tasks.get(turn.project.id, old.task).text, old.facts, old.day, f"{old.text} → {text}"
    )
    report = corrected(was, old.sent, correction)
    if report.task == was.task:
        return _replacing(turn, [old], lambda turn: _on_same_task(turn, old, report.text, report))
    elsewhere = replace(report, task=linking.without_ids(turn, report.task))
    return _replacing(turn, [old], lambda turn: linking.take_reports(turn, [elsewhere]))


def reports_in_message(turn: Turn) -> list[Said]:
    return [each for each in _theirs(turn) if each.message == turn.message.message]


def edit(turn: Turn, text: str) -> Outcome:
    old = reports_in_message(turn)
    if not old:
        raise Refusal("chat.edited")
    if not text:  # All of it was struck through.
        return _offer_to_withdraw(turn, old)
    if len(old) == 1 and (report := status_in(turn, text)):
        return _replacing(turn, old, lambda turn: _on_same_task(turn, old[0], text, report))
    return _replacing(turn, old, lambda turn: work.take(turn, text))
