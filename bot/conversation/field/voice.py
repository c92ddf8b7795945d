"""A voice note: transcribed, shown, and then taken as if it had been typed."""

from collections.abc import Callable

from bot.conversation.outcome import Later, Lead, Outcome
from bot.conversation.replies import Reply
from bot.conversation.turn import Turn
from engine.progress.outlook import layout_of
from engine.refusal import Refusal
from engine.speech.hints import hints


def _transcribed(turn: Turn, upload: int | None) -> str:
    from engine.speech.audio import decode

    if not (note := turn.store.uploads.get(upload or 0)):
        raise Refusal("schedules.send_again")
    expected = hints(layout_of(turn.opened.schedule).field_work, turn.today)
    samples = decode(note.content)
    return turn.workshop.loaded.listener.transcribe(samples, expected)


def take(turn: Turn, upload: int | None, understand: Callable[[str], Outcome]) -> Later:
    def listen() -> Outcome:
        if not (text := _transcribed(turn, upload)):
            raise Refusal("voice.nothing_heard")
        heard = Lead(turn.say("voice.heard", text=text))
        try:
            return [heard, understand(f"{turn.message.text} {text}".strip())]
        except Refusal as refusal:  # the transcript may be what was wrong
            return [heard, Reply(refusal.message(turn.language))]

    return Later("voice", listen)
