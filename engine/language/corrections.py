"""Makes the report that a correction says was meant."""

from dataclasses import fields, replace
from datetime import date

from engine.language.days import days_in
from engine.language.model import Correction, Facts, Report
from engine.language.places import LOOSE, Gazetteer
from engine.language.text import cut, fold, stems
from engine.refusal import Refusal


def _with_news(facts: Facts, news: Facts) -> Facts:
    if news.percent is not None:
        finished = facts.finished if news.percent == 100 else None
        facts = replace(facts, quantity_done=None, finished=finished, under_way=False)
    elif (news.remaining or news.under_way) and facts.percent == 100:
        facts = replace(facts, percent=None, finished=None)
    stated = {f.name: getattr(news, f.name) for f in fields(news) if getattr(news, f.name) != f.default}
    return replace(facts, **stated)


def moved(task: str, place: str) -> str:
    """The same work, with its place of that kind replaced."""
    gazetteer = Gazetteer()
    kinds, spans = gazetteer.locate(place).place, gazetteer.locate(task).spans
    same = [span for span in spans if span[2] in kinds] or [span for span in spans if span[2] == LOOSE]
    return f"{cut(task, [(start, end) for start, end, _ in same])} {place}"


def _reworded(task: str, correction: Correction) -> str:
    if stems(correction.work) <= stems(task):  # it only says which item is meant
        return task
    if correction.wrong and (at := fold(task).find(fold(correction.wrong))) >= 0:
        return task[:at] + correction.work + task[at + len(correction.wrong) :]
    return " ".join([correction.work, *(task[start:end] for start, end, _ in Gazetteer().locate(task).spans)])


def _redated(report: Report, correction: Correction, sent: date) -> Report:
    facts = report.facts
    past = facts.is_progress and (facts.percent == 100 or correction.starts or not facts.promised)
    days = days_in(correction.day, sent, past, correction.language)
    if len(days) != 1:
        raise Refusal("progress.which_day" if days else "progress.no_such_day", day=correction.day)
    if not past:
        return replace(report, facts=replace(facts, promised=days[0]))
    if days[0] > sent:
        raise Refusal("progress.future_day", day=correction.day)
    if facts.percent == 100 and not (correction.starts and facts.started):
        facts = replace(facts, finished=days[0])
    elif facts.started or (facts.under_way and facts.percent is None):
        facts = replace(facts, started=days[0])
    else:
        return replace(report, day=days[0])
    if facts.started and facts.finished and facts.finished < facts.started:
        raise Refusal("progress.finish_before_start")
    return replace(report, facts=facts)


def corrected(was: Report, sent: date, correction: Correction) -> Report:
    """`was` had been sent on the day `sent`."""
    task = _reworded(was.task, correction)
    report = replace(
        was,
        task=moved(task, correction.place) if correction.place else task,
        facts=_with_news(was.facts, correction.facts),
    )
    return _redated(report, correction, sent) if correction.day else report
