"""Measures how well each activity fits a task, and shortlists the best for the ranker."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from engine.lexicon.entries import PAPERWORK_ACTIONS
from engine.matching.cross import CrossEncoder
from engine.matching.encoder import CHATTER, OUTSIDE, Floats
from engine.matching.index import SOFT_SCALE, ScheduleIndex
from engine.matching.judges import Judges
from engine.matching.memory import Memory
from engine.matching.place_table import PLACE_FEATURES
from engine.matching.spelling import foreign_share
from engine.matching.stages import STAGES, is_on_site, stages_named
from engine.matching.tasks import Task
from engine.matching.word_evidence import word_evidence

SHORTLIST, MOST_TWINS = 64, 8
_READ_TOGETHER = 6  # kinds of work, each with its copies at other places
_CLEAR = 2.5  # a lead in the rough score that the cross-encoder would not overturn
_FAR_BEHIND = 6.0  # in log-odds
# These weights only choose the shortlist that the ranker sees.
_ROUGH = {
    "meaning_in_context": 5.0,
    "meaning_multilingual": 3.0,
    "meaning_of_step": 1.5,
    "label_missed": -1.0,
    "heading_quoted": 0.5,
    "subwords": 1.5,
    "package": 1.0,
    "takes_in": 1.0,
    "wording": 1.0,
    "ngrams": 2.0,
    "words_found": 1.5,
    "terms_found": 0.5,
    "place_agrees": 0.8,
    "place_conflicts": -0.8,
    "place_unasked": -0.05,
    "loose_agrees": 0.5,
    "other_stage": -1.0,
    "like_twins_tasks": 3.0,
    "worded_as_twins": 8.0,
    "like_its_tasks": 1.0,
    "words_lead_to_twins": 1.0,
    "tie": 1.0,
}


@dataclass(frozen=True)
class Evidence:
    rows: NDArray[np.intp]  # the shortlisted activities
    features: Mapping[str, Floats]  # one value for each of them
    about_task: Mapping[str, float]
    everywhere: Mapping[str, Floats]  # one value for every activity
    package: str  # the lexicon's nearest to the task


def _shortlist(index: ScheduleIndex, rough: Floats) -> NDArray[np.intp]:
    best = np.argpartition(-rough, min(40 * SHORTLIST, len(rough) - 1))[: 40 * SHORTLIST]
    rows, twins = [], dict[int, int]()
    for row in best[np.lexsort((best, -rough[best]))].tolist():
        name = int(index.name_of[row])
        twins[name] = twins.get(name, 0) + 1
        if twins[name] <= MOST_TWINS:
            rows.append(row)
            if len(rows) == SHORTLIST:
                break
    return np.array(rows, np.intp)


def _read_together(
    task: Task, index: ScheduleIndex, rows: NDArray[np.intp], rough: Floats, cross: CrossEncoder
) -> Floats:
    """From 1, for the work that the cross-encoder is sure of, down to 0."""
    works = index.work_of[rows]
    best = list(dict.fromkeys(works.tolist()))[:_READ_TOGETHER]
    if (rough[rows[0]] - rough[rows[works != best[0]]] > _CLEAR).all():
        return np.asarray(works == best[0], np.float32)
    chances = np.zeros(len(index.works), np.float32)
    scores = log_softmax(cross.scores(task.sentence, [index.works[work] for work in best]))
    chances[best] = np.maximum(1 + scores / _FAR_BEHIND, 0)
    return chances[works]


def _among_rivals(
    task: Task, index: ScheduleIndex, rows: NDArray[np.intp], found: Mapping[str, Floats]
) -> dict[str, Floats]:
    """What depends on the rest of the shortlist."""
    # The text cannot tell these apart, so they share one probability.
    alike = [(index.work_of[row], *(found[name][n] for name in PLACE_FEATURES)) for n, row in enumerate(rows)]
    copies = Counter(alike)
    meaning = (found["meaning_in_context"] + found["meaning_multilingual"]) / 2
    paths, works = index.path_of[rows], index.work_of[rows]
    is_sibling = (paths[:, None] == paths) & (works[:, None] != works)
    on_roof = np.float32(task.place.get("level") == frozenset(["roof"]))
    may_be_here = found["place_conflicts"] == 0
    return {
        # A roof is as often the thing as the place, so it is weaker evidence than a level.
        "roof_agrees": on_roof * np.array(["roof" in index.places.of(row).get("level", ()) for row in rows]),
        "roof_conflicts": on_roof * found["level_conflicts"],
        "copies": np.log(np.array([copies[each] for each in alike], np.float32)),
        "nearer_a_link": np.maximum(found["nearest_link"] - found["meaning_in_context"], 0),
        "best_sibling": (is_sibling * meaning).max(axis=1),
        "behind_best_here": np.minimum(meaning - meaning.max(initial=0, where=may_be_here), 0),
    }


def _about_task(task: Task, index: ScheduleIndex, features: Mapping[str, Floats]) -> dict[str, float]:
    """How familiar the task and the schedule are, and how well the best activity fits."""
    best_of = ("wording", "package", "senses_in_name", "meaning_in_context", "meaning_multilingual")
    favourite = features["meaning_in_context"].argmax()
    return {
        "length": float(np.log1p(len(task.wording)) / 3),
        "placed": float(bool(task.place)),
        "foreign": foreign_share(task.words),
        "foreign_schedule": index.foreign,
        "detailed_schedule": float(np.log(len(index.works)) / 6),
        "vague_schedule": float(index.work_breadths.mean() / 4),
        "encoders_differ": float(
            features["meaning_multilingual"].max() - features["meaning_multilingual"][favourite]
        ),
        **{f"best_{name}": float(features[name].max()) for name in best_of},
    }


def gather(task: Task, index: ScheduleIndex, memory: Memory, judges: Judges, ties: Floats) -> Evidence:
    encoder = judges.encoder
    word_vectors = encoder.embed_remembered([task.step, *task.words])
    multilingual = judges.multilingual.embed_remembered([task.sentence])[task.sentence]
    step = word_vectors[task.step]
    packages, actions = encoder.tag("package", step), encoder.tag("action", step)
    office = float(sum(actions[encoder.labels["action"].index(action)] for action in PAPERWORK_ACTIONS))
    paperwork, supply = stages_named(task.work)
    stage = {name: (index.stage_of == number).astype(np.float32) for number, name in enumerate(STAGES)}
    off_site = stage["paperwork"] + stage["supply"]
    soft_packages = encoder.tag("package", step, SOFT_SCALE)
    features = {
        "meaning": (index.name_vectors @ task.vector)[index.name_of],
        "meaning_in_context": (index.work_vectors @ task.vector)[index.work_of],
        "meaning_of_step": (index.name_vectors @ step)[index.name_of],
        "meaning_multilingual": (index.multilingual_vectors @ multilingual)[index.work_of],
        "subwords": (index.work_subwords @ judges.subwords.embed([task.sentence])[0])[index.work_of],
        "package": np.sqrt(index.work_packages @ packages)[index.work_of],
        "package_log": np.log(index.work_packages @ soft_packages + 1e-4)[index.work_of] / 9 + 1,
        "package_meaning": (index.work_vectors @ (packages @ encoder.heads["package"]))[index.work_of],
        "takes_in": (index.name_takes_in @ packages)[index.name_of],
        "action": np.sqrt(index.name_actions @ actions)[index.name_of],
        "trade": np.sqrt(index.work_trades @ encoder.tag("trade", step))[index.work_of],
        "wording": (index.name_wordings @ judges.wordings.embed([task.step])[0])[index.name_of],
        "other_stage": off_site * (1 - max(paperwork, supply, office)),
        "stage_named": stage["paperwork"] * paperwork + stage["supply"] * supply,
        "stage_meant": off_site * office,
        "off_site": off_site,
        "off_site_but_built": off_site * is_on_site(task.step),
        "milestone": stage["milestone"],
        "long": np.tanh(index.lengths / 2),
        "one_word": (index.name_sizes <= 1)[index.name_of],
        "many_words": np.log1p(index.name_sizes)[index.name_of] / 3,
        "broad": index.work_breadths[index.work_of] / 4,
        **word_evidence(task, index, word_vectors),
        **{name: values[index.places.row_of] for name, values in index.places.compare(task.place).items()},
        **memory.features(task),
        "tie": ties,
    }
    rough = np.sum([weight * features[name] for name, weight in _ROUGH.items()], axis=0)
    rows = _shortlist(index, rough)
    classes = encoder.labels["package"]
    about_task = {
        "site_life": float(packages[classes.index(OUTSIDE)]),
        "chatter": float(packages[classes.index(CHATTER)]),
        "clear_package": float(packages.max()),
        # If the task fits the lexicon better than any activity, the schedule may lack this work.
        "better_in_lexicon": 2
        * float((encoder.heads["package"] @ task.vector).max() - features["meaning_in_context"].max()),
        **_about_task(task, index, features),
        "like_outside": memory.like_outside(task),
    }
    shortlisted = {name: values[rows].astype(np.float32) for name, values in features.items()}
    shortlisted |= _among_rivals(task, index, rows, shortlisted)
    shortlisted["read_together"] = _read_together(task, index, rows, rough, judges.cross)
    del shortlisted["nearest_link"]
    return Evidence(rows, shortlisted, about_task, features, classes[packages.argmax()])
