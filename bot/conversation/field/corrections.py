"""A correction or an edited message replaces a report. Undo brings the old one back."""

import re
from collections.abc import Sequence

from bot.conversation.field import linking, reports, review, update
from bot.conversation.turn import Answer, Turn, replies_of
from engine.language.corrections import Correction, corrected
from engine.language.items import split
from engine.language.model import Report
from engine.language.reading import read_report
from engine.language.text import fold, stems
from engine.refusal import Refusal
from storage.reports import Said

_NO_REPORT = ("answer", "chatter", "paragraph", "photo")  # replies after which "I meant…" is not about one


def _theirs(turn: Turn) -> list[Said]:
    return turn.store.reports.latest(
        turn.project.id, turn.person.id, turn.message.platform, turn.message.chat
    )


def _last_message(turn: Turn) -> list[Said]:
    """The reports of the message replied to, or else of today's last."""
    message, said = turn.message, _theirs(turn)
    if not message.reply_to:
        return [each for each in said if each.message == said[0].message and each.sent == turn.today]
    asked = turn.replied_to()
    tasks = [each.task for each in said if each.message == message.reply_to]
    if asked:
        tasks = asked.data.get("tasks", [asked.data.get("task")])
    return list(filter(None, (next((each for each in said if each.task == task), None) for task in tasks)))


def _replace(turn: Turn, old: Sequence[Said]) -> None:
    """A later report of the same day stays the last word, so what it overtook cannot be mended."""
    mentions = turn.store.progress.mentions(turn.project.id, [each.task for each in old])
    for each in old:
        later = (
            m for m in mentions[each.task] if m.change > max(o.change for o in old) and m.day == each.day
        )
        if any(mention.facts.percent is not None for mention in later):
            raise Refusal("corrections.overtaken")
    turn.replaces = list(old)
    for question in turn.open_questions():
        if question.data.get("task") in [each.task for each in old]:
            turn.close(question, "corrected")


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


def _on_same_task(turn: Turn, old: Said, line: str, report: Report) -> Answer:
    task = turn.store.tasks.get(turn.project.id, old.task)
    if not review.is_settled(turn, task):
        return linking.take_reports(turn, [line], [Report(task.text, report.facts, report.day)], insist=True)
    return lambda: reports.known(
        turn, task, report, reports.note(turn, task, line, report), "corrections.made"
    )


def correct(turn: Turn, correction: Correction) -> Answer | None:
    """None if its words are simply a new message."""
    said, message = _last_message(turn), turn.message
    last = turn.last_question()
    elsewhere = last and last.kind in _NO_REPORT and not message.reply_to
    if correction.kind == "words" and (elsewhere or not said):
        return None
    if not said or (elsewhere and correction.kind == "place"):
        raise Refusal("corrections.nothing")
    if correction.kind == "words" and len(split(correction.new, turn.today)) > 1:
        _replace(turn, said)
        return linking.take_tasks(turn, correction.new, insist=True)
    old = _meant(said, correction)
    _replace(turn, [old])
    text = turn.store.tasks.get(turn.project.id, old.task).text
    if correction.kind in ("place", "words"):  # an id would settle it where it was
        text = " ".join(word for word in text.split() if not _is_id(turn, word))
    report = corrected(Report(text, old.facts, old.day), old.text, old.sent, correction)
    line = f"{old.text} → {correction.new}"
    if report.task != text:
        return linking.take_reports(turn, [line], [report], insist=True)
    mended = _on_same_task(turn, old, line, report)
    if not (last and (last.kind, last.answer, last.project) == ("walk", None, turn.project.id)):
        return mended
    turn.close(last, "corrected")  # asked again, so that the next answer is not taken for the corrected one
    return lambda: [*replies_of(mended), update.resumed(turn, last)]


def _is_id(turn: Turn, word: str) -> bool:
    return bool(re.search(r"\D", word)) and fold(word).lstrip("#") in turn.opened.by_id


def reports_in_message(turn: Turn) -> list[Said]:
    return [each for each in _theirs(turn) if each.message == turn.message.message]


def edit(turn: Turn, text: str) -> Answer:
    old = reports_in_message(turn)
    if not old or not text:
        raise Refusal("chat.edited")
    _replace(turn, old)
    if len(old) == 1 and not (report := read_report(text[: linking.MAX_TASK], turn.today)).task:
        return _on_same_task(turn, old[0], text, report)
    return linking.take_tasks(turn, text, insist=True)
