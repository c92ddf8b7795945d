"""Fine-tunes GPT-2 with both heads: lists of tasks to write, and synthetic projects' pairs to judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from engine.language.stated import read_stated
from engine.matching.encoder import Encoder
from engine.matching.gpt2 import BASE, Prompter, Tokens, pair_head, with_fused_gelu
from engine.models.adapters import fingerprint
from engine.models.store import ModelStore
from engine.suggesting.precedents import TaskList, shipped_precedents
from engine.training.loop import optimise
from engine.training.lora import adapter_of, with_lora
from engine.training.projects import Project
from engine.training.task_lists import chains

STEPS = 2_700
_CHAINS = 3  # in a step
_PAIR_WEIGHT = 0.3
# The first layers stay as they are, which saves an eighth of the work.
_MODULES = [
    f"h.{n}.{part}" for n in range(3, 12) for part in ("attn.c_attn", "attn.c_proj", "mlp.c_fc", "mlp.c_proj")
]
_Chain = list[tuple[Tokens, Tokens]]  # subjects and their tasks


@dataclass(frozen=True)
class _Pairs:
    """One activity and several tasks, which share its tokens in training."""

    prefix: Tokens
    tasks: list[Tokens]
    related: list[bool]


@lru_cache(maxsize=1)
def _project(seed: str) -> Project:
    return Project(Random(seed))


def _pairs(project: Project, prompter: Prompter, rng: Random) -> _Pairs:
    """Two negatives for each positive, as in the paper: one from anywhere, and one from nearby."""
    project.rng.seed(rng.random())
    row = rng.choice(project.rows[rng.choice(project.works)])
    tasks, related = [], []
    for _ in range(2):
        rival = min(max(row + rng.choice((-1, 1)) * rng.randint(1, 6), 0), len(project.activities) - 1)
        for case in (project.case_at(row), project.case(), project.case_at(rival)):
            tasks.append(prompter.task(read_stated(case.text).task))
            related.append(row in case.right)
    activity = project.activities[row]
    return _Pairs(prompter.activity(activity.name, activity.wbs), tasks, related)


def _task_ends(body: torch.nn.Module, pairs: _Pairs, device: torch.device) -> torch.Tensor:
    """All pairs are one sequence, in which a task sees only the activity and itself."""
    cells, ends = [(token, at, 0) for at, token in enumerate(pairs.prefix)], []
    for number, task in enumerate(pairs.tasks, 1):
        cells += [(token, at, number) for at, token in enumerate(task, len(pairs.prefix))]
        ends.append(len(cells) - 1)
    tokens, positions, owners = torch.tensor(cells, device=device).T
    sees = ((owners[:, None] == owners) | (owners == 0)).tril()
    inputs = {"input_ids": tokens[None], "position_ids": positions[None], "attention_mask": sees[None, None]}
    return torch.as_tensor(body(**inputs, use_cache=False).last_hidden_state[0, ends])


def _predicting(
    body: torch.nn.Module, batch: Sequence[_Chain], device: torch.device
) -> tuple[torch.Tensor, list[int]]:
    """The state before each token of the tasks, and those tokens. The precedents' tasks are learned too."""
    cells = [
        torch.tensor(
            [(token, is_task) for parts in chain for is_task, part in enumerate(parts) for token in part]
        )
        for chain in batch
    ]
    tokens, is_task = pad_sequence(cells, batch_first=True).to(device).unbind(2)
    hidden, wanted = body(input_ids=tokens[:, :-1], use_cache=False).last_hidden_state, is_task[:, 1:] == 1
    return hidden[wanted], tokens[:, 1:][wanted].tolist()


def _batches(drawn: Sequence[Sequence[TaskList]], prompter: Prompter, rng: Random) -> list[list[_Chain]]:
    """Chains of like length share a batch, so that little is padding."""
    tokenised = [[each.tokens(prompter) for each in chain] for chain in drawn]
    tokenised.sort(key=lambda chain: sum(len(part) for parts in chain for part in parts) + 8 * rng.random())
    batches = [tokenised[n : n + _CHAINS] for n in range(0, len(tokenised), _CHAINS)]
    return rng.sample(batches, len(batches))


def _capitals(lists: Sequence[TaskList]) -> list[str]:
    """The words that are mostly written with capitals, such as "PVC". GPT-2 learns them in lower case."""
    inner = Counter(word for each in lists for task in each.tasks for word in task.split()[1:])
    return sorted(word for word, uses in inner.items() if uses > inner[word.lower()])


def train_gpt2(store: ModelStore, output: Path, steps: int = STEPS, seed: int = 0) -> None:
    torch.manual_seed(seed)
    base, tokenizer = store.base(BASE), store.tokenizer(BASE)
    base_fingerprint, prompter, device = fingerprint(base), Prompter(tokenizer), store.device
    precedents, rng = shipped_precedents(), Random(seed)
    batches = _batches(chains(Encoder.load(store), precedents, steps * _CHAINS, rng), prompter, rng)
    # A softmax over the trade's own tokens is cheaper, and keeps GPT-2 on the site.
    vocabulary = sorted({token for each in precedents.lists for token in prompter.steps(each.tasks)})
    column = {token: number for number, token in enumerate(vocabulary)}
    outputs = base.get_input_embeddings()(torch.tensor(vocabulary)).detach().to(device)
    model = with_lora(with_fused_gelu(base), 32, 64, _MODULES).to(device).eval()
    head = pair_head(base.config.n_embd).to(device)
    with torch.no_grad():  # a few of GPT-2's last features are huge, and would swamp the head
        head.get_parameter("0.weight").div_(base.get_parameter("ln_f.weight").clamp(min=1) ** 2)

    def loss_at(step: int) -> torch.Tensor:
        states, tokens = _predicting(model, batches[step], device)
        writing = cross_entropy(states @ outputs.T, torch.tensor([column[t] for t in tokens], device=device))
        pairs = _pairs(_project(f"{seed}/{step // 12}"), prompter, Random(f"{seed}/{step}"))
        related = torch.tensor(pairs.related, dtype=torch.long, device=device)
        return writing + _PAIR_WEIGHT * cross_entropy(head(_task_ends(model, pairs, device)), related)

    def save() -> None:
        notes = {"vocabulary": vocabulary, "capitals": _capitals(precedents.lists)}
        output.write_bytes(adapter_of(model, BASE, base_fingerprint, head.state_dict(), notes).to_bytes())

    lora = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [{"params": lora, "lr": 1e-3}, {"params": list(head.parameters()), "lr": 1e-4}]
    optimise(groups, loss_at, steps, output.with_suffix(".checkpoint"), save)
    save()
