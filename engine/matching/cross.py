"""The cross-encoder, which reads a task and an activity together.

The encoder's lower layers read each text alone, so an activity's reading serves many tasks. A tuned copy of
its upper layers then reads the pair.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import accumulate
from typing import Self

import torch
from torch import nn
from torch.nn.functional import cosine_similarity

from engine.matching.encoder import MAX_TOKENS, SCALE, Encoder, Floats
from engine.models.adapters import Adapter
from engine.models.bert import Layers
from engine.models.packing import packed
from engine.refusal import Refusal

_ALONE = 4  # layers
_REMEMBERED = 3_000  # texts, of about 16 kB each
Pair = tuple[str, str]


def upper_layers(encoder: Encoder) -> Layers:
    return Layers(nn.ModuleList(deepcopy(list(encoder.model.encoder.layer)[_ALONE:])))


@torch.no_grad()
def read_alone(encoder: Encoder, texts: Sequence[str]) -> dict[str, torch.Tensor]:
    """Each text's tokens, as the lower layers leave them."""
    model, found = encoder.model, dict[str, torch.Tensor]()
    for rows in packed(encoder.tokenizer.ids(texts, MAX_TOKENS), model.device) if texts else ():
        states = model.encoder(model.embedded(rows.tokens, rows.positions), rows.mask, _ALONE)
        found |= {texts[n - 1]: states[rows.owners == n] for n in rows.owners.unique().tolist() if n}
    return found


def read_together(
    layers: nn.Module,
    heads: Mapping[str, torch.Tensor],
    alone: Mapping[str, torch.Tensor],
    pairs: Sequence[Pair],
) -> torch.Tensor:
    """How well each activity covers its task, as a logit."""
    sides = [(alone[task] + heads["sides"][0], alone[work] + heads["sides"][1]) for task, work in pairs]
    states = torch.cat([side for pair in sides for side in pair])
    lengths = [len(side) for pair in sides for side in pair]
    side_of = torch.repeat_interleave(torch.tensor(lengths, device=states.device))
    ends = [0, *accumulate(lengths)][::2]
    sums = states.new_zeros(len(lengths), states.shape[1])
    for rows in packed(list(map(range, ends, ends[1:])), states.device):
        read, real = layers(states[rows.tokens], rows.mask), rows.owners > 0
        sums = sums.index_add(0, side_of[rows.tokens[real]], read[real])
    means = (sums / sums.new_tensor(lengths)[:, None]).view(len(pairs), 2, -1)
    return SCALE * cosine_similarity(means[:, 0], means[:, 1]) + means.flatten(1) @ heads["verdict"]


class CrossEncoder:
    def __init__(self, encoder: Encoder, layers: Layers, heads: Mapping[str, torch.Tensor]) -> None:
        self._encoder, self.layers, self._heads = encoder, layers, heads
        self._remembered: dict[str, torch.Tensor] = {}

    @classmethod
    def load(cls, encoder: Encoder, adapter: Adapter | None = None) -> Self:
        adapter = adapter or Adapter.shipped("cross")
        if adapter.fingerprint != encoder.name:
            raise Refusal("models.other_base", name=adapter.base)
        adapter.fold_into(layers := upper_layers(encoder))
        heads = {name: weight.to(encoder.model.device) for name, weight in adapter.heads.items()}
        return cls(encoder, layers, heads)

    @torch.inference_mode()
    def read_remembered(self, texts: Sequence[str]) -> dict[str, torch.Tensor]:
        alone = {text: states for text in texts if (states := self._remembered.get(text)) is not None}
        alone |= read_alone(self._encoder, [text for text in dict.fromkeys(texts) if text not in alone])
        if len(self._remembered) > _REMEMBERED:
            self._remembered.clear()
        self._remembered.update(alone)
        return alone

    @torch.inference_mode()
    def scores(self, task: str, works: Sequence[str]) -> Floats:
        alone = self.read_remembered([task, *works])
        return read_together(self.layers, self._heads, alone, [(task, work) for work in works]).cpu().numpy()
