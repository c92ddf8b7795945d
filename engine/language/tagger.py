"""The fine-tuned encoder: what kind of message a text is, and what each of its words is to its item."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Self, get_args

import torch

from engine.language.model import Intent, Tagged, Topic, Word
from engine.language.vocabulary import LANGUAGES
from engine.models.adapters import Adapter
from engine.models.pieces import Pieces, Tokens
from engine.models.precision import lower
from engine.models.store import ModelStore

# The first heads judge a whole message, and the others each token.
HEADS = {
    "intent": get_args(Intent),
    "topic": get_args(Topic),
    "language": LANGUAGES,
    "ambiguous": ("no", "yes"),
    "role": (
        *("", "work", "place", "crew", "percent", "more", "left", "quantity", "target", "days_left"),
        *("done", "begun", "idle", "started", "finished", "as_of", "will_start", "will_finish"),
        *("start_due", "finish_due", "denied", "hearsay", "blocked", "owner", "owed_by", "cleared"),
        *("rework", "reason", "same", "note", "period", "person", "slip", "wrong", "withdrawn"),
    ),
    "item": ("outside", "first", "inside"),
}
OF_TOKENS = ("role", "item")
OUTPUTS = sum(map(len, HEADS.values()))
MOST_TOKENS = 256
WORD = re.compile(r"\d+(?:[.,/]\d+)+|\w+(?:['’][^\W\d_]{1,2}\b)?|\n|\S")
_WINDOW = re.compile(r"(?s).{1,400}(?:$|\n)|.{1,400}[.;!?] |.{1,400} |.{1,400}")
_TOKENS_AT_ONCE = 2 * MOST_TOKENS  # More would be mostly padding.


def tokenised(tokenizer: Pieces, texts: Sequence[str]) -> list[Tokens]:
    """In lower case. The tokenizer would lose a line break, so it is given a bar."""
    shown = ["".join(each.lower()[0] for each in text).replace("\n", "|") for text in texts]
    return tokenizer.of(shown, MOST_TOKENS)


def scores(model: torch.nn.Module, head: torch.Tensor, batch: Sequence[Tokens]) -> dict[str, torch.Tensor]:
    """Each head's logits. The last column of `head` is its bias."""
    lengths = torch.tensor([len(each.ids) for each in batch])
    ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(each.ids) for each in batch], True, 1)
    mask = (torch.arange(ids.shape[1]) < lengths[:, None]).to(head.device)
    states = model(input_ids=ids.to(head.device), attention_mask=mask).last_hidden_state.float()
    logits = (states @ head[:, :-1].T + head[:, -1]).float()
    pooled = (logits * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    sizes = [len(labels) for labels in HEADS.values()]
    both = zip(HEADS, logits.split(sizes, -1), pooled.split(sizes, -1), strict=True)
    return {name: of_tokens if name in OF_TOKENS else whole for name, of_tokens, whole in both}


class Tagger:
    def __init__(self, adapter: Adapter, store: ModelStore, lowered: bool = True) -> None:
        self._model, self._tokenizer = adapter.bert(store)
        if lowered:
            lower(self._model.encoder)
        self._head = adapter.heads["head"].to(store.device)

    @classmethod
    def load(cls, store: ModelStore) -> Self:
        return cls(Adapter.shipped("reader"), store)

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        """A long text is read in windows that end with a line or a sentence, to keep the time linear."""
        windows = [_WINDOW.findall(text) or [""] for text in texts]
        chances = self._chances([window for each in windows for window in each])
        return [
            _joined(text, own, [next(chances) for _ in own]) for text, own in zip(texts, windows, strict=True)
        ]

    @torch.inference_mode()
    def _chances(self, texts: Sequence[str]) -> Iterator[tuple[Tokens, dict[str, torch.Tensor]]]:
        tokens = tokenised(self._tokenizer, texts) if texts else []
        waiting = sorted(range(len(texts)), key=lambda row: -len(tokens[row].ids))
        found: dict[int, dict[str, torch.Tensor]] = {}
        while waiting:
            count = _TOKENS_AT_ONCE // len(tokens[waiting[0]].ids)
            rows, waiting = waiting[:count], waiting[count:]
            logits = scores(self._model, self._head, [tokens[row] for row in rows])
            chances = {name: each.softmax(-1).cpu() for name, each in logits.items()}
            found |= {row: {name: each[n] for name, each in chances.items()} for n, row in enumerate(rows)}
        return ((tokens[row], found[row]) for row in range(len(texts)))


def _words(text: str, offset: int, tokens: Tokens, chances: dict[str, torch.Tensor]) -> Iterator[Word]:
    """A word's role is the mean of its tokens'. Its first token says whether it opens an item."""
    if not (spans := [found.span() for found in WORD.finditer(text)]):
        return
    words, pieces = torch.tensor(spans), torch.tensor(tokens.spans)
    overlaps = ((words[:, :1] < pieces[:, 1]) & (pieces[:, 0] < words[:, 1:])).float()
    roles = overlaps @ chances["role"][: len(pieces)] / overlaps.sum(1, keepdim=True).clamp(min=1)
    firsts = overlaps.argmax(1)
    best, items, firsts_seen = roles.max(1), chances["item"][firsts].tolist(), set()
    rows = zip(spans, best.indices.tolist(), best.values.tolist(), items, firsts.tolist(), strict=True)
    for (start, end), role, chance, (outside, first, _), token in rows:
        opens = 0.0 if token in firsts_seen else first
        firsts_seen.add(token)
        yield Word(offset + start, offset + end, HEADS["role"][role], chance, opens, outside > 0.5)


def _joined(text: str, windows: list[str], read: list[tuple[Tokens, dict[str, torch.Tensor]]]) -> Tagged:
    weights = torch.tensor([len(each) + 1.0 for each in windows])

    def of_message(name: str) -> dict[str, float]:
        chances = weights @ torch.stack([each[name] for _, each in read]) / weights.sum()
        return dict(zip(HEADS[name], chances.tolist(), strict=True))

    offsets = accumulate(map(len, windows), initial=0)
    words = [w for own, at, each in zip(windows, offsets, read, strict=False) for w in _words(own, at, *each)]
    topics, languages = of_message("topic"), of_message("language")
    return Tagged(
        text,
        of_message("intent"),
        max(topics, key=topics.__getitem__),
        max(languages, key=languages.__getitem__),
        of_message("ambiguous")["yes"],
        tuple(words),
    )
