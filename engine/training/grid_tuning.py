"""Fine-tunes the scorer's encoder: on objectives, stances, emphases, descriptions and questions at once."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from engine.grid.criteria import built_in, described
from engine.grid.examples import Example
from engine.grid.model import EMPHASES, STANCES, TOPICS
from engine.grid.objectives import codes
from engine.grid.scorer_features import Encoder, tidy
from engine.training.loop import optimise
from engine.training.tenders import Question, Tender

_TOKEN_DROPOUT, _HEAD_RATE, _SCALE, _NO_MATCH = 0.08, 5e-3, 15.0, 0.35
_QUESTIONS, _REREAD = 5, 40  # in a step; and the steps after which the school objectives are read again
_WEIGHTS = {"objectives": 12.0, "match": 0.7, "stance": 1.0, "emphasis": 0.6, "topic": 0.3}


class Heads(nn.Module):
    """Over the sentence vector, centred and scaled so that the heads learn at one rate."""

    def __init__(self, vectors: torch.Tensor) -> None:
        super().__init__()
        width, self.centre, self.spread = vectors.shape[1], vectors.mean(0), 4 * vectors.std(0).mean()
        sizes = {
            "objectives": len(codes()),
            "stance": len(STANCES),
            "emphasis": len(EMPHASES),
            "topic": len(TOPICS),
        }
        self.linear = nn.ModuleDict({name: nn.Linear(width, size) for name, size in sizes.items()})
        self.projection = nn.Parameter(torch.eye(width))
        nn.init.constant_(self.get_parameter("linear.objectives.bias"), -2.0)

    def logits(self, name: str, vectors: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.linear[name]((vectors - self.centre) / self.spread))

    def meanings(self, vectors: torch.Tensor) -> torch.Tensor:
        return normalize((vectors - self.centre) @ self.projection)

    def kept(self) -> dict[str, torch.Tensor]:
        """As the scorer reads them: each head with its bias as the last column."""
        heads = {"origin": self.centre, "projection": self.projection.detach()}
        for name in ("stance", "emphasis", "topic"):
            weight, bias = (
                self.get_parameter(f"linear.{name}.{part}").detach() for part in ("weight", "bias")
            )
            heads[name] = torch.cat([weight / self.spread, bias[:, None]], dim=1)
        return heads


@dataclass(frozen=True)
class _Batch:
    examples: Sequence[Example]
    objectives: Mapping[str, str]  # empty for a school


def marks_of(examples: Sequence[Example], listed: Sequence[str]) -> torch.Tensor:
    return torch.tensor([[code in each.labels for code in listed] for each in examples]).view(-1, len(listed))


def _batches(tenders: Sequence[Tender], size: int, rng: random.Random) -> Iterator[_Batch]:
    """A tender with its own objectives has its batches to itself."""
    schools = Tender(
        "", {}, [each for tender in tenders if not tender.objectives for each in tender.examples]
    )
    for tender in (schools, *(each for each in tenders if each.objectives)):
        examples, count = rng.sample(tender.examples, len(tender.examples)), -(-len(tender.examples) // size)
        yield from (_Batch(examples[n::count], tender.objectives) for n in range(count))


def _match_loss(cosines: torch.Tensor, marks: torch.Tensor) -> torch.Tensor:
    """Each right description must beat the wrong ones and a fixed bar, and the bar must beat the wrong."""
    logits = _SCALE * (cosines - _NO_MATCH)
    wrong = torch.cat([logits.masked_fill(marks, -1e4), torch.zeros(len(marks), 1)], dim=1).logsumexp(1)
    right = (nn.functional.softplus(wrong[:, None] - logits) * marks).sum(1) / marks.sum(1).clamp(min=1)
    return (right + 0.5 * wrong).sum() / max(len(marks), 1)


def _partial_loss(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """Of some sentences it is only known that they are no aim, and of some nothing."""
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, -1e4).logsumexp(1)).mean()


def _thinned(ids: list[int], rng: random.Random) -> list[int]:
    """Dropping tokens keeps the model from leaning on one word, and costs less than dropout inside it."""
    if len(ids) < 10:
        return ids
    return [ids[0], *(token for token in ids[1:-1] if rng.random() >= _TOKEN_DROPOUT), ids[-1]]


def _brief_losses(
    heads: Heads, batch: _Batch, vectors: torch.Tensor, listed: torch.Tensor
) -> dict[str, torch.Tensor]:
    examples = batch.examples
    marks = marks_of(examples, list(batch.objectives) or codes())
    labelled = torch.tensor([each.has_labels for each in examples])
    losses = {
        "match": _match_loss(heads.meanings(vectors[labelled]) @ heads.meanings(listed).T, marks[labelled]),
        "stance": _partial_loss(
            heads.logits("stance", vectors),
            torch.tensor([[each.may_be(s) for s in STANCES] for each in examples]),
        ),
        "emphasis": _partial_loss(
            heads.logits("emphasis", vectors),
            torch.tensor([[each.emphasis in (name, "") for name in EMPHASES] for each in examples]),
        ),
    }
    if not batch.objectives and labelled.any():
        logits, truth = heads.logits("objectives", vectors[labelled]), marks[labelled].float()
        losses["objectives"] = binary_cross_entropy_with_logits(logits, truth, pos_weight=torch.tensor(3.0))
    return losses


def tune(
    encoder: Encoder,
    tenders: Sequence[Tender],
    questions: Sequence[Question],
    epochs: int,
    size: int,
    rate: float,
    seed: int,
) -> Heads:
    rng = random.Random(seed)
    rounds = [list(_batches(tenders, size, rng)) for _ in range(epochs)]
    batches = [batch for each in rounds for batch in rng.sample(each, len(each))]
    heads = Heads(encoder.read([tidy(each.text) for batch in batches[:20] for each in batch.examples]))
    schools: list[torch.Tensor] = []

    def loss_at(step: int) -> torch.Tensor:
        if step % _REREAD == 0:
            schools[:] = [
                encoder.read([described(each, rng.choice(("it", "it", "en"))) for each in built_in()])
            ]
        batch, asked = batches[step], rng.sample(questions, _QUESTIONS)
        subjects = [subject for question in asked for subject in question.subjects]
        parts = [[each.text for each in part] for part in (batch.examples, asked, subjects)]
        parts.append(list(batch.objectives.values()))
        ids = encoder.tokens([tidy(text) for part in parts for text in part])
        read = encoder.pool([_thinned(each, rng) for each in ids]).split(list(map(len, parts)))
        losses = _brief_losses(heads, batch, read[0], read[3] if batch.objectives else schools[0])
        topics = torch.tensor([TOPICS.index(each.topic) for each in asked])
        of_subjects = _match_loss(
            heads.meanings(read[2]) @ heads.meanings(schools[0]).T, marks_of(subjects, codes()).bool()
        )
        no_question = -heads.logits("topic", read[0]).log_softmax(1)[:, TOPICS.index("site")].mean()
        losses["topic"] = (
            cross_entropy(heads.logits("topic", read[1]), topics) + (of_subjects + no_question) / 2
        )
        return torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()

    adapters = [weight for weight in encoder.model.parameters() if weight.requires_grad]
    groups = [
        {"params": adapters, "lr": rate},
        {"params": list(heads.linear.parameters()), "lr": _HEAD_RATE},
        {"params": [heads.projection], "lr": rate / 3},
    ]
    optimise(groups, loss_at, len(batches))
    return heads


def tune_plainly(
    encoder: Encoder,
    token_ids: Sequence[list[int]],
    truth: torch.Tensor,
    epochs: int,
    batch: int,
    rate: float,
) -> torch.nn.Linear:
    """The paper's way: every weight trains, under a layer that starts at random."""
    head = torch.nn.Linear(encoder.pool(token_ids[:1]).shape[1], truth.shape[1])
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(truth)).split(batch)]

    def loss_at(step: int) -> torch.Tensor:
        logits = head(encoder.pool([token_ids[row] for row in batches[step]]))
        return binary_cross_entropy_with_logits(logits, truth[batches[step]])

    encoder.model.train()
    optimise(
        [{"params": [*encoder.model.parameters(), *head.parameters()], "lr": rate}], loss_at, len(batches)
    )
    return head
