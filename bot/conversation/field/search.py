"""`find`, `why` and `links`: looking things up."""

from dataclasses import replace
from functools import lru_cache

from bot.conversation import history
from bot.conversation.display import numbered, percent, short, title
from bot.conversation.field.offers import Offer, judged, present, quoted
from bot.conversation.outcome import Close, Outcome
from bot.conversation.payloads import More, Payload, Text
from bot.conversation.replies import Ask, Reply
from bot.conversation.turn import Turn
from engine.documents.formats import day
from engine.language.words import plain
from engine.matching.model import Candidate, Match, Query, Reason
from engine.plans.model import Activity
from engine.refusal import Refusal
from storage.questions import Question
from storage.tasks import Link, Task

_FOUND, _PAGE, _SECONDS_TO_SEARCH = 8, 10, 600
_plain = lru_cache(maxsize=50_000)(plain)


class Searching(Payload):
    kind = "search"
    question: int  # the offer that the search is for
    until: float


class MoreLinks(Payload):
    kind = "links"
    words: str
    start: int


def search(turn: Turn, words: str) -> Match:
    """Activities that have every word, then those that the matcher finds by meaning."""
    [match] = turn.workshop.match(turn.opened, [Query(words[:500], (), turn.today)], limit=64)
    wanted = plain(words).split()

    def has_words(activity: Activity) -> bool:
        own = f" {plain(' '.join((activity.id, activity.name, *activity.wbs)))}"
        return all(word in own if len(word) > 2 else f" {word} " in f"{own} " for word in wanted)

    ranked = {candidate.activity.key: candidate for candidate in match.candidates}
    literal = [a for a in turn.opened.schedule.activities if a.key not in ranked and has_words(a)][:_FOUND]
    found = [*ranked.values(), *(Candidate(activity, 0, (Reason("words", words),)) for activity in literal)]
    found.sort(key=lambda candidate: candidate.probability < 0.1 and not has_words(candidate.activity))
    return replace(match, candidates=tuple(found[:_FOUND]), verdict="ask", missing="", choices=())


def _link_question(turn: Turn) -> Question[Offer] | None:
    """The task that the sender is being asked about, or has replied to."""
    last = history.last(turn)
    current = [each for each in history.waiting(turn)[:1] if last and each.batch == last.batch]
    for question in filter(None, [*current, history.replied_to(turn)]):
        searching = isinstance(question.data, Searching) and history.numbered(turn, question.data.question)
        asked = history.of_kind(searching or question, Offer)
        if asked and (asked.person, asked.project) == (turn.person.id, turn.project.id):
            return asked
    return None


def find(turn: Turn, words: str) -> Outcome:
    if not words:
        raise Refusal("linking.find_what")
    if question := _link_question(turn):
        return _offer_found(turn, question, words)
    return turn.changing_subject(
        numbered(turn.language, [candidate.activity for candidate in search(turn, words).candidates])
    )


def ask_for_words(turn: Turn, offer: Question[Offer]) -> Reply:
    searching = Searching(question=offer.id, until=turn.seconds + _SECONDS_TO_SEARCH)
    return Reply(turn.say("linking.search_for"), Ask(searching))


def read_search(turn: Turn, question: Question[Searching], text: str) -> Text | None:
    """Only straight after Search: an hour later, a message is a new task."""
    return Text(text) if turn.seconds < question.data.until and "\n" not in text else None


def answer_search(turn: Turn, question: Question[Searching], words: Text) -> Outcome:
    if not (asked := history.of_kind(history.numbered(turn, question.data.question), Offer)):
        raise Refusal("chat.stale_button")
    return _offer_found(turn, asked, words.root)


def _offer_found(turn: Turn, question: Question[Offer], words: str) -> Outcome:
    earlier, found = question.data, Offer.of(search(turn, words), 0, "", None)
    # The probabilities are those of the search words, not of the task, so they are not shown.
    offer = earlier.but(view="ask", keys=found.keys, probabilities=[], reasons=found.reasons, steps=0)
    task = turn.store.tasks.get(turn.project.id, offer.task)
    return [
        Close(question, "search"),
        present(turn, judged(turn, offer, task.text, task.context), question.batch),
    ]


def why(turn: Turn, subject: str) -> Outcome:
    offers = (history.of_kind(each, Offer) for each in reversed(history.last_batch(turn)))
    question = _link_question(turn) or next(filter(None, offers), None)
    if not question or question.project != turn.project.id:
        raise Refusal("linking.why_nothing")
    offer, lines = question.data, []
    for number, (key, reasons) in enumerate(zip(offer.keys, offer.reasons, strict=True), 1):
        activity = turn.opened.by_key.get(key)
        if activity and plain(subject) in ("", str(number), plain(activity.id)):
            lines.append(f"{number}. {title(activity)}")
            lines += [f"     {turn.say(f'reasons.{reason}', detail=detail)}" for reason, detail in reasons]
    if not lines:
        raise Refusal("linking.out_of_range", count=len(offer.keys))
    return Reply("\n".join([quoted(offer.text, None), *lines]))


def links(turn: Turn, words: str, start: int = 0) -> Outcome:
    by_key = turn.opened.by_key

    def entry(task: Task) -> str:
        assert task.decision
        targets = [
            title(by_key[k]) if k in by_key else turn.say("linking.gone", key=short(k))
            for k in task.decision.keys
        ]
        who = f"{task.decision.by}, {day(turn.local(task.decision.at), turn.language)}"
        progress = "" if task.percent is None else f" · {percent(task.percent)}"
        text = short(" › ".join((*task.context, task.text)))
        return f"• {text}{progress}\n     → {' + '.join(targets) or turn.say('linking.no_activity')} ({who})"

    def is_wanted(link: Link) -> bool:
        named = (title(by_key[each.key]) for each in link.examples if each.key in by_key)
        own = " ".join(map(_plain, (link.by, link.examples[0].text, *link.examples[0].context, *named)))
        return all(word in own for word in wanted)

    newest: dict[object, Link] = {}
    for link in turn.workshop.links.of(turn.project.id).links:  # a retired task gives way to its successor
        newest.setdefault((link.identity, link.examples[0].key), link)
    wanted = plain(words).split()
    if not (found := list(filter(is_wanted, newest.values()) if wanted else newest.values())):
        return turn.reply("linking.no_links_like" if words else "linking.no_links")
    entries = [
        entry(turn.store.tasks.get(turn.project.id, each.task)) for each in found[start : start + _PAGE]
    ]
    more = Ask(MoreLinks(words=words, start=start + _PAGE), [turn.options("more")], typed=False)
    text = "\n".join([turn.say("linking.links", count=len(found)), *entries])
    return Reply(text, more if start + _PAGE < len(found) else None)


def answer_links(turn: Turn, question: Question[MoreLinks], _: More) -> Outcome:
    return links(turn, question.data.words, question.data.start)
