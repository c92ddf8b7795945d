"""Lays short texts side by side in rows, under a mask, so that next to nothing is padding."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch.nn.utils.rnn import pad_sequence

_ROW, _ROWS_AT_ONCE = 48, 16


@dataclass(frozen=True)
class Rows:
    tokens: torch.Tensor
    positions: torch.Tensor  # within the text
    owners: torch.Tensor  # the text's number, counted from 1; 0 is padding
    done: float  # the share of all rows, with these

    @property
    def mask(self) -> torch.Tensor:
        return (self.owners[:, :, None] == self.owners[:, None, :])[:, None]


def _laid_out(lengths: Sequence[int]) -> list[list[int]]:
    """The texts' numbers in rows: the longest first, then the shortest that fit."""
    waiting, rows = deque(sorted(range(len(lengths)), key=lengths.__getitem__)), []
    width = max(_ROW, *lengths)
    while waiting:
        row, room = [], width
        while waiting and lengths[waiting[0]] <= room:
            row.append(waiting.pop() if lengths[waiting[-1]] <= room else waiting.popleft())
            room -= lengths[row[-1]]
        rows.append(row)
    return rows


def packed(texts: Sequence[Sequence[int]], device: torch.device) -> Iterator[Rows]:
    rows = _laid_out([len(text) for text in texts])
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        cells = [
            torch.tensor([(token, at, text + 1) for text in row for at, token in enumerate(texts[text])])
            for row in rows[start : start + _ROWS_AT_ONCE]
        ]
        tokens, positions, owners = pad_sequence(cells, batch_first=True).to(device).unbind(2)
        yield Rows(tokens, positions, owners, min((start + _ROWS_AT_ONCE) / len(rows), 1))


def summed_states(
    model: torch.nn.Module, texts: Sequence[Sequence[int]], on_progress: Callable[[float], None] | None = None
) -> torch.Tensor:
    """For each text, the sum of a BERT's vectors of its tokens."""
    sums = None
    for rows in packed(texts, next(model.parameters()).device):
        inputs = {"position_ids": rows.positions, "token_type_ids": torch.zeros_like(rows.tokens)}
        hidden = model(input_ids=rows.tokens, attention_mask=rows.mask, **inputs).last_hidden_state.float()
        sums = hidden.new_zeros(len(texts) + 1, hidden.shape[2]) if sums is None else sums
        sums.index_add_(0, rows.owners.flatten(), hidden.flatten(0, 1))
        if on_progress:
            on_progress(rows.done)
    assert sums is not None
    return torch.as_tensor(sums[1:])
