"""Everything that the bot does, and who may ask for it."""

from bot.conversation import digests, help, subjects, undo
from bot.conversation.admin import invitations, language, projects, time_zones, whole_project
from bot.conversation.committee import bids, comparisons, labels, round_answers, settling, weights
from bot.conversation.field import (
    constraints,
    drafts,
    items,
    linking,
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
)
from bot.conversation.grid import buttons, exports, objectives, paragraphs
from bot.conversation.planner import approval, export, owner_report, progress, schedules, training
from bot.conversation.routing import uploads
from bot.conversation.shared import grids
from bot.conversation.turn import (
    ADMIN,
    ANYONE,
    CLIENT,
    FIELD,
    PLANNER,
    TENDER,
    Command,
    JobKind,
    QuestionKind,
    Reply,
    Turn,
)
from engine.language.words import means


def _always(_turn: Turn, _argument: str) -> bool:
    return True


def _one_word(_turn: Turn, argument: str) -> bool:
    return " " not in argument


def _help(turn: Turn, word: str) -> Reply:
    return help.show(turn, COMMANDS, word)


COMMANDS: tuple[Command, ...] = (
    Command("find", FIELD, search.find, _always),
    Command("links", FIELD, search.links, _one_word),
    Command("review", FIELD, review.review, lambda _, argument: means(argument, "workbook")),
    Command("update", FIELD, update.update, update.names_scope),
    Command("digest", FIELD, digests.digest, digests.takes),
    Command("suggest", FIELD, suggestions.suggest, _always),
    Command("draft", FIELD, drafts.draft, drafts.takes),
    Command("progress", PLANNER, progress.progress, progress.takes_subject),
    Command("approve", PLANNER, approval.approve, approval.takes_choice),
    Command("reject", PLANNER, approval.reject, approval.takes_choice),
    Command("weight", PLANNER, approval.weight, approval.takes_weight),
    Command("report", PLANNER, owner_report.report, owner_report.takes_day),
    Command("baseline", PLANNER, owner_report.baseline, lambda _, argument: argument.isdecimal()),
    Command("grid", TENDER, grids.show, grids.takes),
    Command("sections", TENDER, grids.sections),
    Command("edit", CLIENT, lambda turn, _: turn.reply("grid.how_to_edit")),
    Command("publish", CLIENT, grids.publish, lambda _, argument: means(argument, "grid")),
    Command("objectives", TENDER, objectives.show, objectives.takes),
    Command("labels", TENDER, labels.labels, labels.takes),
    Command("settle", CLIENT, labels.settle_labels, labels.settle_takes),
    Command("retrain", CLIENT, settling.retrain),
    Command("weights", TENDER, weights.weights, weights.takes),
    Command("compare", CLIENT, comparisons.compare, comparisons.takes),
    Command("bids", TENDER, bids.bids, bids.takes),
    Command("paragraph", ANYONE, paragraphs.insist, _always),
    Command("why", FIELD | TENDER, subjects.why, subjects.why_takes),
    Command("export", CLIENT | PLANNER, subjects.export_either, subjects.export_takes),
    Command("change", FIELD, undo.change_link),
    Command("undo", FIELD | TENDER, undo.undo, undo.takes),
    Command("train", PLANNER, training.train),
    Command("project", ANYONE, projects.project, projects.takes),
    Command("invite", ANYONE, invitations.invite, invitations.names_roles),
    Command("language", ANYONE, language.set_language, _one_word),
    Command("help", ANYONE, _help, lambda _, word: bool(help.named(COMMANDS, word))),
)

QUESTIONS = {
    "link": QuestionKind(FIELD, linking.answer, linking.read_answer, repeatable=True),
    "chatter": QuestionKind(FIELD, linking.answer_chatter),
    "items": QuestionKind(FIELD, items.answer, items.read_answer, repeatable=True),
    "photo": QuestionKind(FIELD, photos.answer, photos.read_caption),
    "answer": QuestionKind(FIELD, questions.answer_more),
    "lift": QuestionKind(FIELD, constraints.answer),
    "walk_scope": QuestionKind(FIELD, update.answer_scope, shared=True),
    "walk": QuestionKind(FIELD, update.answer, update.read_answer),
    "miss": QuestionKind(FIELD, digests.answer_miss, shared=True),
    "reminder": QuestionKind(FIELD, digests.answer_reminder, shared=True),
    "search": QuestionKind(FIELD, search.answer_search, search.read_search),
    "links": QuestionKind(FIELD, search.answer_links),
    "known": QuestionKind(FIELD, reports.answer),
    "linked": QuestionKind(FIELD, undo.answer_linked),
    "proposals": QuestionKind(PLANNER, approval.answer, approval.read_answer),
    "baseline": QuestionKind(PLANNER, owner_report.answer_baseline),
    "undo": QuestionKind(FIELD, undo.answer),
    "suggest_for": QuestionKind(FIELD, suggestions.answer_which, suggestions.read_which),
    "suggestions": QuestionKind(FIELD, suggestions.answer, suggestions.read_answer, repeatable=True),
    "sheet": QuestionKind(FIELD, lookaheads.answer),
    "reading": QuestionKind(FIELD, uploads.answer_reading),
    "replace": QuestionKind(PLANNER, schedules.answer_replace),
    "paragraph": QuestionKind(ANYONE, paragraphs.answer),
    "misread": QuestionKind(FIELD, paragraphs.answer_misread),
    "grid": QuestionKind(TENDER, buttons.answer),
    "grid_changed": QuestionKind(CLIENT, undo.answer),
    "publish": QuestionKind(CLIENT, grids.answer_publish),
    "round": QuestionKind(TENDER, round_answers.answer),
    "label": QuestionKind(TENDER, labels.answer, labels.read_answer, repeatable=True),
    "bids": QuestionKind(CLIENT, bids.answer),
    "timezone": QuestionKind(ADMIN, time_zones.answer, time_zones.read_answer),
    "bind": QuestionKind(ADMIN, projects.answer_bind),
    "delete_project": QuestionKind(ADMIN, whole_project.answer, whole_project.read_answer),
}

JOBS = {
    "file": JobKind(ANYONE, uploads.read_file),
    "review_workbook": JobKind(FIELD, review_workbook.send),
    "draft": JobKind(FIELD, drafts.run),
    "grid_export": JobKind(CLIENT, exports.run),
    "school_objectives": JobKind(CLIENT, objectives.back_to_school),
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
