"""The models whose opinions make the evidence."""

from dataclasses import dataclass
from typing import Self

from engine.matching.cross import CrossEncoder
from engine.matching.encoder import Encoder
from engine.matching.lumps import Lumps
from engine.matching.subwords import Subwords
from engine.matching.wordings import WordingModel
from engine.models.adapters import Adapter
from engine.models.precision import lower
from engine.models.store import ModelStore


@dataclass(frozen=True)
class Judges:
    encoder: Encoder
    multilingual: Encoder
    cross: CrossEncoder
    subwords: Subwords
    wordings: WordingModel
    lumps: Lumps

    @classmethod
    def load(cls, store: ModelStore) -> Self:
        encoder, multilingual = Encoder.load(store), Encoder.load(store, Adapter.shipped("multilingual"))
        cross, wordings = CrossEncoder.load(encoder), WordingModel(store.cache)
        for layers in (encoder.model.encoder, multilingual.model.encoder, cross.layers):
            lower(layers)
        return cls(encoder, multilingual, cross, Subwords.shipped(), wordings, Lumps(encoder, store.cache))
