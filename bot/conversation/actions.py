"""Everything that the bot does, and who may ask for it."""

from bot.conversation import (
    approving,
    asking,
    basics,
    constraints,
    drafting,
    exporting,
    files,
    finding,
    grid_exports,
    grid_talk,
    grids,
    invitations,
    items,
    linking,
    lookaheads,
    objectives,
    owner_report,
    paragraphs,
    photos,
    progress_list,
    projects,
    reporting,
    review_workbook,
    reviewing,
    schedules,
    subjects,
    suggesting,
    training,
    undoing,
)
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
    Turn,
)
from bot.conversation.words import means


def _always(_turn: Turn, _argument: str) -> bool:
    return True


def _one_word(_turn: Turn, argument: str) -> bool:
    return " " not in argument


COMMANDS: tuple[Command, ...] = (
    Command("find", FIELD, finding.find, _always),
    Command("links", FIELD, finding.links, _one_word),
    Command("review", FIELD, reviewing.review, lambda _, argument: means(argument, "workbook")),
    Command("suggest", FIELD, suggesting.suggest, _always),
    Command("draft", FIELD, drafting.draft, drafting.takes),
    Command("progress", PLANNER, progress_list.progress, progress_list.takes_subject),
    Command("approve", PLANNER, approving.approve, approving.takes_choice),
    Command("reject", PLANNER, approving.reject, approving.takes_choice),
    Command("weight", PLANNER, approving.weight, approving.takes_weight),
    Command("report", PLANNER, owner_report.report, owner_report.takes_day),
    Command("baseline", PLANNER, owner_report.baseline, lambda _, argument: argument.isdecimal()),
    Command("grid", TENDER, grids.show, grids.takes),
    Command("sections", TENDER, grids.sections),
    Command("edit", CLIENT, lambda turn, _: turn.reply("grid.how_to_edit")),
    Command("publish", CLIENT, grids.publish, lambda _, argument: means(argument, "grid")),
    Command("objectives", TENDER, objectives.show, objectives.takes),
    Command("paragraph", ANYONE, paragraphs.insist, _always),
    Command("why", FIELD | TENDER, subjects.why, subjects.why_takes),
    Command("export", CLIENT | PLANNER, subjects.export, subjects.export_takes),
    Command("change", FIELD, undoing.change_link),
    Command("undo", FIELD | CLIENT, undoing.undo, undoing.takes),
    Command("train", PLANNER, training.train),
    Command("project", ANYONE, projects.project, projects.takes),
    Command("invite", ANYONE, invitations.invite, invitations.names_roles),
    Command("language", ANYONE, basics.set_language, _one_word),
    Command("help", ANYONE, lambda turn, _: basics.show_help(turn, COMMANDS)),
)

QUESTIONS = {
    "link": QuestionKind(FIELD, linking.answer, linking.read_answer, repeatable=True),
    "chatter": QuestionKind(FIELD, linking.answer_chatter),
    "items": QuestionKind(FIELD, items.answer, items.read_answer, repeatable=True),
    "photo": QuestionKind(FIELD, photos.answer, photos.read_caption),
    "answer": QuestionKind(FIELD, asking.answer_more),
    "lift": QuestionKind(FIELD, constraints.answer),
    "search": QuestionKind(FIELD, finding.answer_search, finding.read_search),
    "links": QuestionKind(FIELD, finding.answer_links),
    "known": QuestionKind(FIELD, reporting.answer),
    "proposals": QuestionKind(PLANNER, approving.answer, approving.read_answer),
    "baseline": QuestionKind(PLANNER, owner_report.answer_baseline),
    "undo": QuestionKind(FIELD, undoing.answer),
    "suggest_for": QuestionKind(FIELD, suggesting.answer_which, suggesting.read_which),
    "suggestions": QuestionKind(FIELD, suggesting.answer, suggesting.read_answer, repeatable=True),
    "sheet": QuestionKind(FIELD, lookaheads.answer),
    "reading": QuestionKind(FIELD, files.answer_reading),
    "replace": QuestionKind(PLANNER, schedules.answer_replace),
    "paragraph": QuestionKind(ANYONE, paragraphs.answer),
    "misread": QuestionKind(FIELD, paragraphs.answer_misread),
    "grid": QuestionKind(TENDER, grid_talk.answer),
    "grid_changed": QuestionKind(CLIENT, undoing.answer),
    "publish": QuestionKind(CLIENT, grids.answer_publish),
    "bind": QuestionKind(ADMIN, projects.answer_bind),
}

JOBS = {
    "file": JobKind(ANYONE, files.read_file),
    "review_workbook": JobKind(FIELD, review_workbook.send),
    "draft": JobKind(FIELD, drafting.run),
    "grid_export": JobKind(CLIENT, grid_exports.run),
    "school_objectives": JobKind(CLIENT, objectives.back_to_school),
    "export": JobKind(PLANNER, exporting.run),
    "report": JobKind(PLANNER, owner_report.run),
    "train": JobKind(PLANNER, training.run),
}
