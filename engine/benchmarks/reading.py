"""Times the reader of messages: beside itself in fp32, and on long repetitive texts."""

import statistics
import timeit
from datetime import date
from functools import partial
from random import Random

from engine.language.marked import written_messages
from engine.language.places import Gazetteer
from engine.language.reader import Reader
from engine.language.tagger import Tagger
from engine.models.adapters import Adapter
from engine.models.store import ModelStore

_REPEATED = ("3 e ", "level 1, ", "roof done, ", "1st and ", "9", "a ")
_TODAY = date(2026, 6, 2)


def reading(store: ModelStore) -> dict[str, float]:
    texts = [each.text for each in Random("bench").sample(written_messages(), 200)]
    reader, plain = (Reader(Tagger(Adapter.shipped("reader"), store, lowered)) for lowered in (True, False))

    def one_message(each: Reader) -> float:
        return 1000 * statistics.median(
            timeit.timeit(partial(each.read, text, _TODAY), number=1) for text in texts
        )

    def slowest(length: int) -> float:
        long = [(unit * length)[:length] for unit in _REPEATED]
        return 1000 * max(timeit.timeit(partial(_read_and_locate, reader, text), number=1) for text in long)

    figures = {"message_ms": one_message(reader), "message_fp32_ms": one_message(plain)}
    both = [(reader.read(text, _TODAY), plain.read(text, _TODAY)) for text in texts]
    return figures | {
        "same_as_fp32": statistics.mean(
            (a.intent, a.reports, a.asked) == (b.intent, b.reports, b.asked) for a, b in both
        ),
        "repetitive_4000_characters_ms": slowest(4_000),
        "repetitive_16000_characters_ms": slowest(16_000),
    }


def _read_and_locate(reader: Reader, text: str) -> None:
    reader.read(text, _TODAY)
    Gazetteer().locate(text)
