"""Tells field work from its paperwork, its delivery and its milestones."""

import re

from engine.language.text import normalise
from engine.plans.model import Activity

STAGES = ("work", "paperwork", "supply", "milestone")
_PAPERWORK = re.compile(
    r"\b(?:(?:re)?submi(?:t|ts|tted|ttals?|ssions?)|approv\w+|review\w*|(?:shop)?drawings?|method statm?e\w+"
    r"|requests? for|inspection request|permits?|design\w*|meetings?|preparatory|engineering|prequalif\w+"
    r"|manuals|as built|change order|allowances?|architect|aprobacion|planos|approvazione|progett\w+"
    r"|aprovacao|projetos)\b"
)
_SUPPLY = re.compile(
    r"\b(?:procur\w*|purchas\w+|order(?:s|ed|ing)?|buyout|furnish|fabricat\w+|manufactur\w+|deliver(?:y|ies|ed|ing)?"
    r"|ship(?:s|ped|ping|ment)?|lead (?:time|items?)|factory|suppliers?|vendors?|quotes?|deposit"
    r"|suministro|compra|fabricacion|fornitura|consegna|fornecimento)\b"
)
_OFFICE_HEADING = re.compile(
    r"\b(?:submittals?|shop ?drawings?|engineering|design|meetings|permits?|delays?|pre ?con(?:struction)?"
    r"|ingenieria|progettazione|engenharia|projetos)\b"
)
_SUPPLY_HEADING = re.compile(
    r"\b(?:procurement|fabrication|long lead|lead times?|purchas\w+|buy ?out|deliveries"
    r"|compras|suministros|adquisiciones|procura|approvvigionament[io]|forniture|acquisti|suprimentos)\b"
)
_MILESTONE = re.compile(
    r"\bmilestones?\b|^(?:start|end|completion) of\b|\b(?:start|finish|completion) date\b| date$"
    r"|\bnotice to proceed\b|\w (?:complete|completed|completion)$"
)
_MILESTONE_HEADING = re.compile(
    r"\b(?:milestones|key dates|hitos|marcos contratuais)\b|\bmilestone$|^milestone\b"
)
_ON_SITE = re.compile(r"\b(?:install\w*|erect\w*|pour\w*|set|construct\w*|excavat\w+|fix|fixing)\b")


def stage_of(activity: Activity, name: str, headings: str) -> str:
    """`name` and `headings` are normalised, without places."""
    if activity.kind != "task":
        return "milestone"
    on_site, paperwork = _ON_SITE.search(name), _PAPERWORK.search(name)
    if paperwork and (not on_site or paperwork.start() < on_site.start()):
        return "paperwork"
    if (_SUPPLY.search(name) and not on_site) or _SUPPLY_HEADING.search(headings):
        return "supply"
    if _OFFICE_HEADING.search(headings) and not on_site:
        return "paperwork"
    if _MILESTONE.search(name) or _MILESTONE_HEADING.search(headings):
        return "milestone"
    return "work"


def stages_named(task: str) -> tuple[bool, bool]:
    """Whether a task speaks of paperwork, and of supply."""
    text = normalise(task)
    return bool(_PAPERWORK.search(text)), bool(_SUPPLY.search(text))


def is_on_site(task: str) -> bool:
    """Whether a normalised task says that something is built, and so not bought or approved."""
    return bool(_ON_SITE.search(task))
