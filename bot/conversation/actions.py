"""Everything that the bot does, and who may ask for it."""

from dataclasses import replace
from typing import Any

from bot.conversation import digests, help, subjects, undo
from bot.conversation.admin import invitations, language, projects, time_zones, whole_project
from bot.conversation.committee import bids, comparisons, labels, round_answers, settling
from bot.conversation.committee import weights as committee_weights
from bot.conversation.field import (
    confirming,
    constraints,
    corrections,
    diary,
    drafts,
    forecasts,
    items,
    lookaheads,
    photos,
    questions,
    reports,
    review,
    review_workbook,
    search,
    suggestions,
    update,
    update_workbook,
    work,
)
from bot.conversation.grid import exports, objectives, other_aims, publishing, showing
from bot.conversation.grid import questions as grid_questions
from bot.conversation.kinds import Command, JobKind, QuestionKind
from bot.conversation.payloads import Done
from bot.conversation.planner import (
    approval,
    baseline,
    export,
    owner_report,
    progress,
    schedules,
    training,
    weights,
)
from bot.conversation.replies import Reply
from bot.conversation.roles import ADMIN, ANYONE, CLIENT, FIELD, PLANNER, TENDER
from bot.conversation.routing import texts, uploads
from bot.conversation.shared.grids import ChangedGrid
from bot.conversation.turn import Turn
from engine.language.words import means


def _always(_turn: Turn, _argument: str) -> bool:
    return True


def _one_word(_turn: Turn, argument: str) -> bool:
    return " " not in argument


def _help(turn: Turn, word: str) -> Reply:
    return help.show(turn, COMMANDS, word)


COMMANDS: tuple[Command, ...] = (
    Command("find", FIELD, search.find, _always, matches=True),
    Command("links", FIELD, search.links, _one_word),
    Command("review", FIELD, review.review, lambda _, argument: means(argument, "workbook"), matches=True),
    Command("update", FIELD, update.update, update.names_scope),
    Command("digest", FIELD, digests.digest, digests.takes),
    Command("forecast", FIELD, forecasts.forecast, forecasts.takes),
    Command("log", FIELD, diary.log, diary.takes),
    Command("suggest", FIELD, suggestions.suggest, _always, matches=True),
    Command("draft", FIELD, drafts.draft, drafts.takes),
    Command("progress", PLANNER, progress.progress, progress.takes_subject),
    Command("approve", PLANNER, approval.approve, approval.takes_choice),
    Command("reject", PLANNER, approval.reject, approval.takes_choice),
    Command("weight", PLANNER, weights.weight, weights.takes),
    Command("report", PLANNER, owner_report.report, owner_report.takes_day),
    Command("baseline", PLANNER, baseline.baseline, lambda _, argument: argument.isdecimal()),
    Command("grid", TENDER, showing.show, showing.takes),
    Command("sections", TENDER, showing.sections),
    Command("edit", CLIENT, lambda turn, _: turn.reply("grid.how_to_edit")),
    Command("publish", CLIENT, publishing.publish, lambda _, argument: means(argument, "grid")),
    Command("objectives", TENDER, objectives.show, objectives.takes),
    Command("labels", TENDER, labels.labels, labels.takes),
    Command("settle", CLIENT, labels.settle_labels, labels.settle_takes),
    Command("retrain", CLIENT, settling.retrain),
    Command("weights", TENDER, committee_weights.weights, committee_weights.takes),
    Command("compare", CLIENT, comparisons.compare, comparisons.takes),
    Command("bids", TENDER, bids.bids, bids.takes),
    Command("paragraph", ANYONE, texts.as_paragraph, _always),
    Command("why", FIELD | TENDER, subjects.why, subjects.why_takes),
    Command("export", CLIENT | PLANNER, subjects.export_either, subjects.export_takes),
    Command("change", FIELD, reports.change_link, matches=True),
    Command("undo", FIELD | TENDER, undo.undo, undo.takes, matches=True),
    Command("train", PLANNER, training.train),
    Command("project", ANYONE, projects.project, projects.takes),
    Command("invite", ANYONE, invitations.invite, invitations.names_roles),
    Command("language", ANYONE, language.set_language, _one_word),
    Command("help", ANYONE, _help, lambda _, word: bool(help.named(COMMANDS, word))),
)

UNDO = QuestionKind(FIELD, undo.answer, closes=False, matches=True)  # answers the Undo button of every kind
_KINDS: tuple[QuestionKind[Any, Any], ...] = (
    QuestionKind(
        FIELD, confirming.answer, confirming.read_answer, closes=False, repeatable=True, matches=True
    ),
    QuestionKind(FIELD, items.answer, items.read_answer, closes=False, repeatable=True, matches=True),
    QuestionKind(FIELD, items.answer_flip, closes=False),
    QuestionKind(FIELD, reports.answer, closes=False, matches=True),
    QuestionKind(FIELD, photos.answer, texts.read_caption, matches=True),
    QuestionKind(FIELD, questions.answer_more),
    QuestionKind(FIELD, forecasts.answer),
    QuestionKind(FIELD, constraints.answer, matches=True),
    QuestionKind(FIELD, update.answer_scope, closes=False, shared=True),
    QuestionKind(FIELD, update.answer, update.read_answer),
    QuestionKind(FIELD, digests.answer_miss, shared=True),
    QuestionKind(FIELD, digests.answer_reminder, closes=False, shared=True, matches=True),
    QuestionKind(FIELD, search.answer_search, search.read_search, matches=True),
    QuestionKind(FIELD, search.answer_links),
    QuestionKind(FIELD, suggestions.answer_which, suggestions.read_which),
    QuestionKind(
        FIELD, suggestions.answer, suggestions.read_answer, closes=False, repeatable=True, matches=True
    ),
    QuestionKind(FIELD, lookaheads.answer, closes=False, matches=True),
    QuestionKind(FIELD, uploads.answer),
    QuestionKind(FIELD, corrections.answer_withdraw),
    QuestionKind(FIELD, work.answer, matches=True),
    QuestionKind(FIELD, texts.answer_note, matches=True),
    QuestionKind(FIELD, texts.answer_chatter, matches=True),
    QuestionKind(FIELD, texts.answer_doubtful, closes=False),
    QuestionKind(ANYONE, texts.answer_paragraph, matches=True),
    QuestionKind(PLANNER, approval.answer, approval.read_answer, closes=False),
    QuestionKind(PLANNER, baseline.answer),
    QuestionKind(PLANNER, schedules.answer),
    QuestionKind(TENDER, showing.answer, closes=False),
    QuestionKind(TENDER, grid_questions.answer_more, closes=False),
    QuestionKind(CLIENT, publishing.answer),
    QuestionKind(CLIENT, publishing.answer_doubt),
    QuestionKind(CLIENT, other_aims.answer, closes=False, repeatable=True),
    QuestionKind(CLIENT, objectives.answer),
    QuestionKind(TENDER, round_answers.answer, closes=False),
    QuestionKind(TENDER, labels.answer, labels.read_answer, repeatable=True),
    QuestionKind(CLIENT, bids.answer),
    QuestionKind(ADMIN, time_zones.answer, time_zones.read_answer),
    QuestionKind(ADMIN, projects.answer_bind),
    QuestionKind(ADMIN, whole_project.answer, whole_project.read_answer, closes=False),
)
QUESTIONS: dict[str, QuestionKind[Any, Any]] = {kind.name: kind for kind in _KINDS} | {
    # These have no button but Undo.
    Done.kind: UNDO,
    progress.Decided.kind: UNDO,
    digests.MilestonesMoved.kind: UNDO,
    ChangedGrid.kind: replace(UNDO, roles=CLIENT),
}

JOBS = {
    "file": JobKind(ANYONE, uploads.read_file),
    "review_workbook": JobKind(FIELD, review_workbook.send),
    "draft": JobKind(FIELD, drafts.run),
    "grid_export": JobKind(CLIENT, exports.run),
    "school_objectives": JobKind(CLIENT, objectives.use_set),
    "labels": JobKind(CLIENT, labels.choose),
    "retrain": JobKind(CLIENT, settling.run_retraining),
    "round_result": JobKind(TENDER, round_answers.send_result),
    "compare": JobKind(CLIENT, comparisons.run),
    "export": JobKind(PLANNER, export.run),
    "progress_workbook": JobKind(PLANNER, progress.send_workbook),
    "report": JobKind(PLANNER, owner_report.run),
    "update_workbook": JobKind(PLANNER, update_workbook.send),
    "digest_walk": JobKind(FIELD, digests.walk),
    "digest_misses": JobKind(FIELD, digests.misses),
    "digest_reminder": JobKind(FIELD, digests.reminder),
    "digest_report": JobKind(PLANNER, digests.report),
    "digest_unanswered": JobKind(PLANNER, update_workbook.send),
    "train": JobKind(PLANNER, training.run),
    "project_export": JobKind(ADMIN, whole_project.send_export),
    "project_wipe": JobKind(ADMIN, whole_project.wipe),
}
