"""A voice note: transcribed, shown, and then taken as if it had been typed."""

from collections.abc import Callable
from dataclasses import replace

from bot.conversation.turn import Answer, Reply, Turn, replies_of
from bot.runtime.slow import slowly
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


def take(turn: Turn, upload: int | None, understand: Callable[[str], Answer]) -> Answer:
    if not (text := slowly("voice", upload, lambda: _transcribed(turn, upload))):
        raise Refusal("voice.nothing_heard")
    heard = turn.say("voice.heard", text=text)
    try:
        answer = understand(" ".join(filter(None, (turn.message.text.strip(), text))))
    except Refusal as refusal:  # the transcript may be what was wrong
        return Reply(f"{heard}\n\n{refusal.message(turn.language)}")

    def change() -> list[Reply]:
        first, *rest = replies_of(answer) or [Reply("")]
        return [replace(first, text=f"{heard}\n\n{first.text}".strip()), *rest]

    return change
