"""`forecast`, and "what if it slips a week?"."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.display import numbered, title
from bot.conversation.outcome import Later
from bot.conversation.payloads import Payload
from bot.conversation.replies import Ask, Reply, in_rows, numbers
from bot.conversation.shared.activities import activity_named
from bot.conversation.shared.forecasts import forecast_of, words_of
from bot.conversation.turn import Turn
from engine.documents.formats import day, figure
from engine.forecast.chain import chain_to, room_of
from engine.forecast.projection import Projection
from engine.language.model import Slip
from engine.plans.model import Activity
from engine.progress.forecast_words import Words
from engine.refusal import Refusal
from storage.questions import Question

_SHOWN, _OFFERED = 4, 6


class WhichSlips(Payload):
    kind, changes_subject = "what_if", True
    keys: list[str]
    slip: Slip | None


def takes(turn: Turn, argument: str) -> bool:
    """ "Forecast says rain" is no command."""
    return bool(activity_named(turn, argument))


def forecast(turn: Turn, argument: str) -> Later:
    if argument and not activity_named(turn, argument):
        raise Refusal("forecast.how")
    activity = activity_named(turn, argument) if argument else None
    return Later("forecasting", lambda: of_activity(turn, activity) if activity else of_project(turn))


def _listed(turn: Turn, heading: str, lines: Sequence[str], most: int = _SHOWN) -> list[str]:
    more = [turn.say("answers.more", count=len(lines) - most)] if len(lines) > most else []
    return ["", heading, *(f"• {line}" for line in lines[:most]), *more] if lines else []


def _warned(words: Words) -> list[str]:
    return ["", f"⚠ {' '.join(doubts)}"] if (doubts := words.doubts()) else []


def of_project(turn: Turn) -> Reply:
    words = words_of(turn, forecast_of(turn))
    lines = [words.word("heading", date=day(turn.today, turn.language)), words.finish(), *words.pending()]
    lines += _listed(turn, *words.causes())
    lines += _listed(turn, words.word("milestones"), words.milestones())
    lines += _listed(turn, words.word("driving"), list(map(words.dated, words.driving())))
    for silence in words.silence():
        lines += _listed(turn, silence, list(map(title, words.forecast.silent)), most=3)
    return turn.changing_subject("\n".join([*lines, *_warned(words)]))


def of_activity(turn: Turn, activity: Activity) -> Reply:
    words = words_of(turn, forecast_of(turn))
    forecast, key = words.forecast, activity.key
    if not forecast.approved.is_open(key):
        raise Refusal("forecast.finished", activity=title(activity))
    lines = [title(activity), words.word("finish", outcome=words.outcome(forecast.approved, key))]
    if change := words.change(forecast.approved, forecast.reported, key):
        lines.append(words.word("pending", change=change))
    before = [each for each in words.driving(key) if each.key != key]
    lines += _listed(turn, words.word("driving"), list(map(words.dated, before)))
    if forecast.silent and (change := words.change(forecast.reported, forecast.stalled, key)):
        lines += [
            "",
            f"{words.word('silent', count=len(forecast.silent))} {words.word('if_stalled', change=change)}",
        ]
    return turn.changing_subject("\n".join([*lines, *_warned(words)]))


def what_if(turn: Turn, among: Sequence[Activity], slip: Slip | None, sure: bool) -> Reply:
    """In a lane. It asks which activity is meant, unless there is only one, and that is `sure`."""
    approved = forecast_of(turn).approved
    unfinished = [each for each in among if approved.is_open(each.key) and each.kind != "level_of_effort"]
    if not unfinished:
        raise Refusal("forecast.finished", activity=title(among[0]))
    if len(unfinished) == 1 and sure:
        return _slipping(turn, unfinished[0], slip)
    offered = unfinished[:_OFFERED]
    asked = WhichSlips(keys=[each.key for each in offered], slip=slip)
    text = f"{turn.say('forecast.which')}\n{numbered(turn.language, offered)}"
    return Reply(text, Ask(asked, in_rows(numbers(len(offered)), _OFFERED)))


def answer(turn: Turn, question: Question[WhichSlips], answer: int) -> Later:
    if not (activity := turn.opened.by_key.get(question.data.keys[answer - 1])):
        raise Refusal("chat.stale_button")
    return Later("forecasting", lambda: what_if(turn, [activity], question.data.slip, sure=True))


def _slipping(turn: Turn, activity: Activity, slip: Slip | None) -> Reply:
    """Without a length of time, it says how long the work can slip."""
    words = Words(forecast_of(turn), turn.language)
    forecast, before, key = words.forecast, words.forecast.approved, activity.key
    room = words.word("room", days=figure(room_of(before, key), turn.language))
    if not slip:
        return turn.changing_subject("\n".join([title(activity), room, *_warned(words)]))
    week = len(turn.opened.schedule.calendar_of(activity).weekdays)
    days = slip.count * (week if slip.unit == "weeks" else 1)
    after = Projection(forecast.basis, replace(before.scenario, slips={key: days}))
    supposed = "if_slips" if days > 0 else "if_gains"
    lines = [
        words.word(supposed, activity=title(activity), count=abs(days), days=figure(abs(days), turn.language))
    ]
    change = words.change(before, after)
    lines.append(words.word("moves", change=change) if change else words.word("stays"))
    lines += [room] if days > 0 else []
    moved = [
        f"{m.name}: {moves}" for m in forecast.milestones if (moves := words.change(before, after, m.key))
    ]
    lines += _listed(turn, words.word("milestones_moved"), moved)
    chain = chain_to(after) if change and activity in chain_to(after) else [activity]
    through = [title(each) for each in chain[chain.index(activity) + 1 :] if each.kind == "task"]
    lines += _listed(turn, words.word("through"), through)
    return turn.changing_subject("\n".join([*lines, *_warned(words)]))
