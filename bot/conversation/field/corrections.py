"""A correction or an edited message replaces a report. Undo brings the old one back."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.conversation import history
from bot.conversation.field import linking, reports, review
from bot.conversation.field.items import Linked
from bot.conversation.field.subject import AboutTask
from bot.conversation.outcome import Close, Outcome
from bot.conversation.turn import Turn
from engine.language.corrections import Correction, corrected, read_correction
from engine.language.items import split
from engine.language.model import Report
from engine.language.reading import read_report
from engine.language.text import fold, stems
from engine.refusal import Refusal
from storage.reports import Said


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
    """A later report of the same day stays the last word, so what it overtook cannot be mended."""
    mentions = turn.store.progress.mentions(turn.project.id, [each.task for each in old])
    for each in old:
        later = (
            m for m in mentions[each.task] if m.change > max(o.change for o in old) and m.day == each.day
        )
        if any(mention.facts.percent is not None for mention in later):
            raise Refusal("corrections.overtaken")
    tasks = [each.task for each in old]
    open_offers = (q for q in history.waiting(turn) if isinstance(q.data, AboutTask) and q.data.task in tasks)
    return [*(Close(offer, "corrected") for offer in open_offers), mend(replace(turn, corrects=tuple(old)))]


def _meant(said: Sequence[Said], correction: Correction) -> Said:
    """Of several items, the one that alone can be meant."""
    if old := stems(correction.old):
        said = [each for each in said if old <= stems(each.text)] or said
    if len(said) > 1 and correction.kind == "progress":
        said = [each for each in said if each.facts.percent not in (None, 100)] or said
    if len(said) > 1 and correction.kind == "words":
        said = [each for each in said if stems(correction.new) & stems(each.text)] or said
    if len(said) > 1:
        raise Refusal("corrections.which")
    return said[0]


def _on_same_task(turn: Turn, old: Said, line: str, report: Report) -> Outcome:
    task = turn.store.tasks.get(turn.project.id, old.task)
    if not review.is_settled(turn, task):
        return linking.take_reports(turn, [line], [Report(task.text, report.facts, report.day)])
    return lambda: reports.known(
        turn, task, report, reports.note(turn, task, line, report), "corrections.made"
    )


def _changed_subject(turn: Turn) -> bool:
    last = history.last(turn)
    return bool(last and last.data.changes_subject and not turn.message.reply_to)


def can_reword(turn: Turn) -> bool:
    """Whether "I meant…" is about a report. Otherwise its words are simply a new message."""
    return bool(_last_message(turn)) and not _changed_subject(turn)


def correct(turn: Turn, text: str) -> Outcome:
    said, correction = _last_message(turn), read_correction(text, turn.today)
    if not said or not correction or (correction.kind == "place" and _changed_subject(turn)):
        raise Refusal("corrections.nothing")
    if correction.kind == "words" and len(split(correction.new, turn.today)) > 1:
        return _replacing(turn, said, lambda turn: linking.take_tasks(turn, correction.new))
    old = _meant(said, correction)
    task = turn.store.tasks.get(turn.project.id, old.task).text
    if correction.kind in ("place", "words"):  # an id would settle it where it was
        task = " ".join(word for word in task.split() if not _is_id(turn, word))
    report = corrected(Report(task, old.facts, old.day), old.text, old.sent, correction)
    line = f"{old.text} → {correction.new}"
    if report.task != task:
        return _replacing(turn, [old], lambda turn: linking.take_reports(turn, [line], [report]))
    return _replacing(turn, [old], lambda turn: _on_same_task(turn, old, line, report))


def _is_id(turn: Turn, word: str) -> bool:
    return bool(re.search(r"\D", word)) and fold(word).lstrip("#") in turn.opened.by_id


def reports_in_message(turn: Turn) -> list[Said]:
    return [each for each in _theirs(turn) if each.message == turn.message.message]


def edit(turn: Turn, text: str) -> Outcome:
    old = reports_in_message(turn)
    if not old or not text:
        raise Refusal("chat.edited")
    if len(old) == 1 and not (report := read_report(text[: linking.MAX_TASK], turn.today)).task:
        return _replacing(turn, old, lambda turn: _on_same_task(turn, old[0], text, report))
    return _replacing(turn, old, lambda turn: linking.take_tasks(turn, text))
