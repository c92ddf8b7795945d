"""Fine-tunes GPT-2 with both heads on synthetic projects: pairs to judge, and steps to write."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random

import torch
from torch.nn.functional import cross_entropy

from engine.language.stated import read_stated
from engine.lexicon.entries import fill, packages, sequences
from engine.matching.gpt2 import BASE, Prompter, Tokens, pair_head
from engine.models.adapters import Adapter, fingerprint, with_lora
from engine.models.store import ModelStore
from engine.training.loop import optimise
from engine.training.projects import Project
from engine.training.wording import Work, Writer

STEPS = 900
# The first layers stay as they are, which saves a sixth of the work.
_MODULES = [
    f"h.{n}.{part}" for n in range(4, 12) for part in ("attn.c_attn", "attn.c_proj", "mlp.c_fc", "mlp.c_proj")
]


@dataclass(frozen=True)
class _Group:
    """One activity and several tasks, which share its tokens in training."""

    prefix: Tokens
    tasks: list[Tokens]
    related: list[bool] | None = None  # None: steps for the language-model head


@lru_cache(maxsize=1)
def _project(seed: str) -> Project:
    return Project(Random(seed))


def _pairs(project: Project, prompter: Prompter, rng: Random) -> _Group:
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
    return _Group(prompter.activity(activity.name, activity.wbs), tasks, related)


def _steps(prompter: Prompter, rng: Random) -> _Group:
    """Without places: a suggestion takes its place from the activity."""
    writer, roll = Writer(rng), rng.random()
    if roll < 0.2:
        sequence = rng.choices(sequences(), [len(s.steps) for s in sequences()])[0]
        work, named = Work(rng.choice(sequence.steps), rng.choice(sequence.objects)), writer.chance(0.7)
        name, wbs = writer.name(work, named), tuple([] if named else work.thing[:1])
        steps = [fill(step, work.thing[0]) for step in work.package.steps]
    else:
        package = rng.choice(packages())
        name = package.title if writer.chance(0.35) else writer.name(Work(package))
        wbs, steps = tuple(rng.sample(package.umbrellas, rng.randint(0, 1))), list(package.steps)
        if roll < 0.28:
            name = package.lumps[0]
            members = [step for member in packages() if name in member.lumps for step in member.steps]
            steps = rng.sample(members, len(steps))
    return _Group(prompter.activity(name, wbs), [prompter.task(step) for step in steps])


def _vocabulary(prompter: Prompter) -> list[int]:
    """The trade's own tokens: a softmax over a fifth of GPT-2's is cheaper, and keeps it on the site."""
    every_step = [*packages(), *(step for sequence in sequences() for step in sequence.steps)]
    texts = [fill(text, "") for package in every_step for text in (*package.names, *package.steps)]
    texts += [thing[0] for sequence in sequences() for thing in sequence.objects]
    return sorted({token for text in texts for token in prompter.task(text)})


def _read(
    body: torch.nn.Module, groups: list[_Group], device: torch.device
) -> list[tuple[torch.Tensor, ...]]:
    """For each group, the states that predict its tasks' tokens, and the state at each task's end.

    All groups are one sequence, in which a task sees only its activity and itself.
    """
    ids, positions, group_of, task_of, spans = list[int](), list[int](), [], [], []
    for number, group in enumerate(groups):
        prefix_end, predicting, ends = len(ids) + len(group.prefix) - 1, [], []
        for task, tokens in enumerate([group.prefix, *group.tasks]):
            if task:
                predicting += [prefix_end, *range(len(ids), len(ids) + len(tokens) - 1)]
                ends.append(len(ids) + len(tokens) - 1)
            first = len(group.prefix) if task else 0
            ids += tokens
            positions += range(first, first + len(tokens))
            group_of += [number] * len(tokens)
            task_of += [task] * len(tokens)
        spans.append((predicting, ends))
    tokens_in, places, groups_in, tasks = torch.tensor([ids, positions, group_of, task_of], device=device)
    sees = ((groups_in[:, None] == groups_in) & ((tasks[:, None] == tasks) | (tasks == 0))).tril()
    inputs = {"input_ids": tokens_in[None], "position_ids": places[None], "attention_mask": sees[None, None]}
    hidden = body(**inputs, use_cache=False).last_hidden_state[0]
    return [(hidden[predicting], hidden[ends]) for predicting, ends in spans]


def train_gpt2(store: ModelStore, output: Path, steps: int = STEPS, seed: int = 0) -> None:
    torch.manual_seed(seed)
    base, tokenizer = store.base(BASE)
    base_fingerprint, prompter, device = fingerprint(base), Prompter(tokenizer), store.device
    vocabulary = _vocabulary(prompter)
    column = {token: number for number, token in enumerate(vocabulary)}
    outputs = base.get_input_embeddings()(torch.tensor(vocabulary)).detach().to(device)
    model = with_lora(base, 32, 64, _MODULES).to(device).eval()
    head = pair_head(base.config.n_embd).to(device)
    with torch.no_grad():  # a few of GPT-2's last features are huge, and would swamp the head
        head.get_parameter("0.weight").div_(base.get_parameter("ln_f.weight").clamp(min=1) ** 2)

    def loss_at(step: int) -> torch.Tensor:
        rng = Random(f"{seed}/{step}")
        project = _project(f"{seed}/{step // 4}")
        losses, pairs = [], 2 if step < 0.555 * steps else 1  # writing takes longer to learn
        for _ in range(2):
            groups = [_pairs(project, prompter, rng) for _ in range(pairs)]
            groups += [_steps(prompter, rng) for _ in range(4 - pairs)]
            for group, (predicting, ends) in zip(groups, _read(model, groups, device), strict=True):
                if group.related:
                    logits, wanted = head(ends), [int(related) for related in group.related]
                else:
                    logits, wanted = predicting @ outputs.T, [column[t] for task in group.tasks for t in task]
                share = 2 if group.related else 1
                losses.append(share * cross_entropy(logits, torch.tensor(wanted, device=device)))
        return torch.stack(losses).mean()

    def save() -> None:
        adapter = Adapter.of(model, BASE, base_fingerprint, head.state_dict(), {"vocabulary": vocabulary})
        output.write_bytes(adapter.to_bytes())

    lora = [weight for weight in model.parameters() if weight.requires_grad]
    groups = [{"params": lora, "lr": 8e-4}, {"params": list(head.parameters()), "lr": 1e-4}]
    optimise(groups, loss_at, steps, output.with_suffix(".checkpoint"), save)
    save()
