"""Who may do what, written out from the roles in docs/admin.md and never read from the code."""

import re
from dataclasses import dataclass
from io import BytesIO

import openpyxl

from tests.access.world import (
    ACTIVITIES,
    LATE,
    PAST_DOUBTS,
    SCHEDULE,
    At,
    By,
    Joins,
    Press,
    Send,
    WithoutZone,
    jpeg,
    p6_file,
)
from tests.support.hospital import BRIEF, OBJECTIVES, OTHER_BRIEF, SENTENCES, filled
from tests.support.paths import DATA

# A neighbour holds all four roles, in another project. A guest comes through Slack Connect, with no profile.
EVERYONE = ("field", "planner", "client", "committee", "admin", "neighbour", "removed", "stranger", "guest")
NOBODY, ADMIN = frozenset(), frozenset({"admin"})
PLANNER, CLIENT = ADMIN | {"planner"}, ADMIN | {"client"}
FIELD, TENDER = PLANNER | {"field"}, CLIENT | {"committee"}
VOTERS = frozenset({"committee"})  # an admin has every role, but no vote
MEMBERS = FIELD | TENDER
INVITED = MEMBERS | {"neighbour"}


@dataclass(frozen=True)
class Row:
    step: object
    allowed: frozenset
    scene: tuple = ()
    only: str = ""  # "private" or "group": elsewhere nobody may
    task_on_site: bool = False  # from the field "drop H.3" is a task, as "drop ceiling" is


def in_private(*steps, name="Pat"):
    return tuple(By(name, step) for step in steps)


def typed_in(cell, value):
    def edit(content):
        book = openpyxl.load_workbook(BytesIO(content))
        book.active[cell] = value
        book.save(saved := BytesIO())
        return saved.getvalue()

    return edit


def labelled(dissent=""):
    """A dissenter differs on the staff's sentences and on those without an objective."""

    def label(row):
        known = SENTENCES[row[2]]
        return (dissent if dissent and known in ("H.3", "none") else known), None

    return Send("labels.xlsx", lambda sheet: filled(sheet, label))


def scored(value):
    return Send("scores.xlsx", lambda sheet: filled(sheet, lambda _: (value, "sound")))


def confirmation(warning):
    return re.search(r"delete \d{4}", warning)[0]


PARAGRAPH = "The building shall produce renewable energy, so that the wards use little of it from the grid."
DOUBTFUL = "aule luminose con arredi mobili per il lavoro di gruppo"
LOOKAHEAD = "Task,Activity ID\n" + "".join(f"Fix sheet {n},A{2 + n % 3}20\n" for n in range(11))
LOOKAHEAD += "Toolbox talk and crew lunch,\n"
OLDER = p6_file("Maple", ACTIVITIES, "2026-05-01")
ELM = p6_file("Elm", [(n, "Site", name, *LATE) for n, name in enumerate(("Dig", "Fill"), 1)])
VOICE = (DATA / "roof.m4a").read_bytes()

SURE = ("A220 hang rock 40%",)
LISTED = (*SURE, Press("others"))
LINKED = (*SURE, Press("yes"))
KNOWN = (*LINKED, "A220 hang rock 50%")
STEP_DONE = ("screw off level 2 done", "A220")
PROPOSED = (*LINKED, "progress")
APPROVED = (*PROPOSED, "approve all")
SHEET = (Send("week.csv", LOOKAHEAD),)
HELD = ("A500 roof blocked, waiting on inspection", "yes", "A320 board, waiting on inspection", "yes")
PROMISED = (At(1, 6), "A220 drywall done by Friday", "yes", "digest")
REVISED = (Send("Maple.xer", SCHEDULE.replace("Roof Membrane", "Roof Membrane and Flashing")),)
LOGIC = (By("Ada", Send("Maple.xer", p6_file("Maple", ACTIVITIES, chained=True))),)
UNSURE = "\n\n" + "\n\n".join(
    (
        "The rooms are quiet.",
        "Surfaces get washed every day.",
        "Families visit the patients.",
        "Energy is a cost.",
        "Heat pumps are mentioned in the annex.",
    )
)
FIRE = "\n\nSprinklers and fire doors shall protect every floor against fire."
EDITED = ("/total 70",)
COMPARED = (Send("clinic.txt", OTHER_BRIEF, "compare"),)

# Mia's reason, "okapi", is given in rounds that stay open, so nobody else may ever see it.
LABELS = in_private("labels", name="Ada")
LABELS_OPEN = (*LABELS, By("Mia", "labels 1 H.1: okapi"))
LABELS_TWO_IN = (
    *LABELS,
    *(s for n in ("Mia", "Noor") for s in in_private("labels workbook", labelled(), name=n)),
)
LABELS_OUT = (*LABELS_TWO_IN, *in_private("labels workbook", labelled("H.1")))
LABELS_SETTLED = (*LABELS_OUT, By("Pat", "settle majority"))
WEIGHTS = in_private("weights new", name="Ada")
WEIGHTS_TWO_IN = (*WEIGHTS, By("Mia", "weights H.1 5 H.2 3"), By("Noor", "weights H.1 2 H.3 5"))
WEIGHTS_OUT = (*WEIGHTS_TWO_IN, By("Pat", "weights H.1 1 H.2 1"))
OTTO = By("Ada", Joins("Otto"))  # so that the commission has three members when Pat is not one
BIDS = in_private("bids Quercia; Beta; rescaling 0", Press("yes"), name="Ada")
BIDS_OPEN = (*BIDS, By("Mia", Send("bids.xlsx", lambda sheet: filled(sheet, lambda _: (0.5, "okapi")))))
BIDS_OUT = (*BIDS, *(By(name, scored(0.5)) for name in ("Mia", "Noor", "Pat")))

COMMANDS = [
    Row("/find drywall", FIELD),
    Row("/links", FIELD, LINKED),
    Row("/review", FIELD, SURE),
    Row("/review workbook", FIELD, SURE),
    Row("/update", FIELD),
    Row("/update workbook", PLANNER),
    Row("/digest", FIELD),
    Row("/digest off", FIELD, ("digest",)),
    Row("/forecast", FIELD, LOGIC),
    Row("/forecast A220", FIELD, LOGIC),
    Row("/log", FIELD, LINKED),
    Row("/suggest A220", FIELD),
    Row("/draft 2 weeks roof", FIELD),
    Row("/change", FIELD, KNOWN),
    Row("/progress", PLANNER, LINKED),
    Row("/progress 1 Jun", PLANNER, LINKED),
    Row("/progress workbook", PLANNER, LINKED),
    Row("/progress A220", PLANNER, LINKED),
    Row("/approve all", PLANNER, PROPOSED),
    Row("/approve A220 60%", PLANNER, LINKED),
    Row("/reject 1", PLANNER, PROPOSED),
    Row("/weight A220 1 30%", PLANNER, LINKED),
    Row("/report", PLANNER, APPROVED),
    Row("/baseline", PLANNER),
    Row("/baseline 1", PLANNER),
    Row("/train", PLANNER),
    Row("/grid", TENDER),
    Row("/grid v1", TENDER),
    Row("/sections", TENDER),
    Row("/edit", CLIENT),
    Row("/publish", CLIENT),
    Row("/pin H.2 20 by law", CLIENT, task_on_site=True),
    Row("/unpin H.1", CLIENT, task_on_site=True),
    Row("/drop H.3", CLIENT, task_on_site=True),
    Row("/restore H.3", CLIENT, ("/drop H.3",), task_on_site=True),
    Row("/merge H.2 H.3", CLIENT, task_on_site=True),
    Row("/add criterion Parking 10%", CLIENT, task_on_site=True),
    Row("/label 1 H.2", CLIENT, task_on_site=True),
    Row("/total 70", CLIENT, task_on_site=True),
    Row("/objectives", TENDER),
    Row("/objectives school", CLIENT),
    Row("/labels new", CLIENT, only="private"),
    Row("/labels", TENDER, LABELS_OPEN, "private"),
    Row("/labels workbook", VOTERS, LABELS_OPEN, "private"),
    Row("/labels 1 H.2", VOTERS, LABELS_OPEN, "private"),
    Row("/labels cancel", CLIENT, LABELS_OPEN, "private"),
    Row("/labels close", CLIENT, LABELS_TWO_IN, "private"),
    Row("/labels", TENDER, LABELS_OUT, "private"),
    Row("/settle 1 H.1", CLIENT, LABELS_OUT, "private"),
    Row("/settle majority", CLIENT, LABELS_OUT, "private"),
    Row("/retrain", CLIENT, LABELS_SETTLED),
    Row("/weights new", CLIENT, only="private"),
    Row("/weights", TENDER, WEIGHTS_TWO_IN, "private"),
    Row("/weights workbook", VOTERS, WEIGHTS_TWO_IN, "private"),
    Row("/weights H.1 3", VOTERS, WEIGHTS_TWO_IN, "private"),
    Row("/weights close", CLIENT, WEIGHTS_TWO_IN, "private"),
    Row("/weights cancel", CLIENT, WEIGHTS_TWO_IN, "private"),
    Row("/weights group H.1 3", CLIENT, WEIGHTS_OUT, "private"),
    Row("/weights group mean", CLIENT, WEIGHTS_OUT, "private"),
    Row("/compare", CLIENT, COMPARED),
    Row("/compare clear", CLIENT, COMPARED),
    Row("/bids Quercia; Beta; rescaling 0", CLIENT, (OTTO,), "private"),
    Row("/bids", TENDER, BIDS_OPEN, "private"),
    Row("/bids workbook", VOTERS, BIDS_OPEN, "private"),
    Row("/bids Quercia: H.1 0.8 sound", VOTERS, BIDS_OPEN, "private"),
    Row("/bids cancel", CLIENT, BIDS_OPEN, "private"),
    Row(
        "/bids close",
        CLIENT,
        (
            *BIDS,
            OTTO,
            By("Otto", "bids workbook"),
            *(By(name, scored(0.5)) for name in ("Mia", "Noor", "Otto")),
        ),
        "private",
    ),
    Row("/bids", TENDER, BIDS_OUT, "private"),
    Row(f"/paragraph {PARAGRAPH}", MEMBERS),
    Row("/why 1", FIELD, SURE),
    Row("/why H.1", TENDER),
    Row("/export progress", PLANNER, APPROVED),
    Row("/export links", PLANNER, LINKED),
    Row("/export grid", CLIENT),
    Row("/export v1", CLIENT),
    Row("/undo", FIELD, LINKED),
    Row("/undo", FIELD, ("A220 board is done, A320 board about half",)),
    Row("/undo", PLANNER, APPROVED),
    Row("/undo", PLANNER, ("baseline 1",)),
    Row("/undo schedule", PLANNER, REVISED),
    Row("/undo", CLIENT, EDITED),
    Row("/undo", CLIENT, COMPARED),
    Row("/undo", CLIENT, in_private("weights new")),
    Row("/undo", TENDER, (*WEIGHTS, By("Pat", "weights H.1 3"))),
    Row("/project", INVITED),
    Row("/project Maple", MEMBERS),
    Row("/project new Oak", ADMIN),
    Row("/project timezone Europe/Rome", ADMIN),
    Row("/project members", ADMIN),
    Row("/project remove Mia", ADMIN),
    Row("/project bind", ADMIN, only="group"),
    Row("/project unbind", ADMIN, only="group"),
    Row("/project export", ADMIN, only="private"),
    Row("/project delete", ADMIN, only="private"),
    Row("/invite field", ADMIN),
    Row("/invite admin", ADMIN),
    Row("/invite me", INVITED),
    Row("/invite revoke", INVITED),
    Row("/language it", INVITED),
    Row("/help", INVITED),
    Row("/help invite", INVITED),
]

TALK = [
    Row("drywall level 3", FIELD),
    Row("what's late?", FIELD),
    Row("rain all morning", FIELD),
    Row("70%", FIELD, LINKED),
    Row("no, 60", FIELD, LINKED),
    Row("yes", FIELD, SURE),
    Row("inspection passed", FIELD, HELD[:2]),
    Row("/top 5", TENDER, task_on_site=True),
    Row(PARAGRAPH, MEMBERS),
]

FILES = [
    Row(REVISED[0], PLANNER),
    Row(Send("old.xer", OLDER, "baseline"), PLANNER),
    Row(SHEET[0], FIELD),
    Row(Send("review.xlsx", typed_in("D4", "A220")), FIELD, (*SURE, "review workbook")),
    Row(Send("update.xlsx", typed_in("I4", "60%")), FIELD, ("update workbook",)),
    Row(Send("photo.jpg", jpeg(), "A220 board 10%", "photo"), FIELD),
    Row(Send("voice.m4a", VOICE, kind="voice"), FIELD),
    Row(Send("wing.md", f"{BRIEF}\n\n{PARAGRAPH}"), CLIENT),
    Row(COMPARED[0], CLIENT),
    Row(Send("aims.csv", f"{OBJECTIVES}H.4,Parking,Visitors can park nearby.\n"), CLIENT),
    Row(Send("standard.csv", "code,weight\nH.1,30\nH.2,50\nH.3,20\n"), CLIENT),
    Row(labelled(), VOTERS, (*LABELS_OPEN, By("Pat", "labels workbook")), "private"),
    Row(scored(3), VOTERS, (*WEIGHTS, By("Pat", "weights workbook")), "private"),
    Row(scored(0.7), VOTERS, BIDS_OPEN, "private"),
    Row(labelled(), CLIENT, (*LABELS_OUT, By("Pat", "labels workbook")), "private"),
    Row(scored(3), CLIENT, (*WEIGHTS_OUT, By("Pat", "weights workbook")), "private"),
]

# Questions that have no buttons, and take any text.
TYPED = {
    "search": Row("paint", FIELD, (*SURE, Press("search"))),
    "photo": Row("A220 board 10%", FIELD, (Send("photo.jpg", jpeg(), kind="photo"),)),
}


@dataclass(frozen=True)
class Buttons:
    """Each button that the scene's last question of this kind offers is pressed."""

    kind: str
    scene: tuple
    allowed: frozenset
    others: tuple = ()  # pairs of a button, and who may press that one
    shared: bool = False  # in a group, with anyone who has the role
    only: str = ""


_STEPS = ["Form Footings", "Rebar Footings", "Place Concrete Footings", *(f"Pile {n}" for n in range(10))]
_FOUNDATIONS = p6_file("Elm", [(900 + n, "Footings", name, *LATE) for n, name in enumerate(_STEPS)])
FOOTINGS = By("Ada", Send("Elm.xer", _FOUNDATIONS)), By("Ada", Press("replace"))
ALL_BEGUN = "Task,% Complete\n" + "".join(f"A{900 + n} {name},30\n" for n, name in enumerate(_STEPS))
BUTTONS = [
    Buttons("link", SURE, FIELD),
    Buttons("link", LISTED, FIELD),
    Buttons("link", ("paint walls",), FIELD),
    Buttons("link", (*SHEET, "review"), FIELD),
    Buttons("link", ("swap the dumpsters",), FIELD),
    Buttons("link", (*FOOTINGS, "F/R/P footings"), FIELD),
    Buttons("which_reading", ("roof done thursday",), FIELD),
    Buttons("withdraw", (*LINKED, "scratch that"), FIELD),
    Buttons("note", ("rain until noon, 12 men on site",), FIELD),
    Buttons("chatter", ("hello",), FIELD),
    Buttons("items", ("A220 board is done, A320 board about half",), FIELD),
    Buttons("items", ("paint walls is done, drywall about half",), FIELD),
    Buttons("linked", ("A220 board is done, A320 board about half", Press("yes")), FIELD),
    Buttons("answer", ("what's late?",), FIELD),
    Buttons("what_if", (*LOGIC, "what if drywall slips a week?"), FIELD),
    Buttons("lift", (*HELD, "inspection passed"), FIELD),
    Buttons("walk_scope", ("update",), FIELD, shared=True),
    Buttons("walk_scope", ("update", Press("by_responsible")), FIELD, shared=True),
    Buttons("walk", ("update level 2",), FIELD),
    Buttons("miss", (*PROMISED, At(8, 7)), FIELD, shared=True),
    Buttons("reminder", (*LINKED, "paint walls", "digest", At(3, 15)), FIELD, (("progress", PLANNER),), True),
    Buttons("links", (*SHEET, Press("accept"), "links"), FIELD),
    Buttons("known", KNOWN, FIELD),
    Buttons("known", STEP_DONE, FIELD),
    Buttons("proposals", PROPOSED, PLANNER),
    Buttons("proposals", (*PROPOSED, Press("each")), PLANNER),
    Buttons("proposals", (*FOOTINGS, Send("week.csv", ALL_BEGUN), Press("accept"), "progress"), PLANNER),
    Buttons("proposals", (*LINKED, "progress 1 Jun"), PLANNER),
    Buttons("baseline", ("baseline",), PLANNER),
    Buttons("undo", (*SHEET, Press("accept")), FIELD),
    Buttons("decided", APPROVED, PLANNER),
    Buttons("undo", REVISED, PLANNER),
    Buttons("suggest_for", ("suggest drywall",), FIELD),
    Buttons("suggestions", ("suggest A220",), FIELD),
    Buttons("sheet", SHEET, FIELD),
    Buttons("reading", (Send("a.csv", "Task,Start,Finish\nLay membrane,03/04/2026,05/04/2026\n"),), FIELD),
    Buttons("replace", (Send("old.xer", OLDER),), PLANNER),
    Buttons("replace", (Send("Elm.xer", ELM),), PLANNER, (("new", ADMIN),)),
    Buttons("paragraph", (PARAGRAPH,), CLIENT, (("task", FIELD),)),
    Buttons("misread", (DOUBTFUL,), FIELD),
    Buttons("grid", ("grid",), CLIENT, (("sections", TENDER), ("other_aims", TENDER))),
    Buttons("grid", ("grid v1",), CLIENT, (("sections", TENDER), ("other_aims", TENDER))),
    Buttons("quotes", ("why H.1 H.2 H.3",), TENDER),
    Buttons("grid_changed", EDITED, CLIENT),
    Buttons("doubts", (Send("wing.md", BRIEF + UNSURE), "publish"), CLIENT),
    Buttons("publish", ("publish", PAST_DOUBTS), CLIENT),
    Buttons("other_aims", (Send("wing.md", BRIEF + FIRE), Press("other_aims")), CLIENT),
    Buttons("grid", (Send("wing.md", BRIEF + FIRE),), CLIENT, (("sections", TENDER), ("other_aims", TENDER))),
    Buttons("ready_set", ("objectives school", Send("wing.md", BRIEF + FIRE)), CLIENT),
    Buttons("round", (*WEIGHTS_OUT, By("Pat", "weights group mean")), CLIENT, only="private"),
    Buttons("round", LABELS_OPEN, TENDER, (("workbook", VOTERS),), only="private"),
    Buttons("round", LABELS_OUT, TENDER, (("majority", CLIENT),), only="private"),
    Buttons("round", LABELS_SETTLED, CLIENT, only="private"),
    Buttons("round", WEIGHTS, VOTERS, only="private"),
    Buttons("round", WEIGHTS_OUT, TENDER, (("mean", CLIENT),), only="private"),
    Buttons("label", (*LABELS_OPEN, By("Pat", "labels")), VOTERS, only="private"),
    Buttons("bids", (*in_private("bids Quercia; Beta; rescaling 0"), OTTO), CLIENT, only="private"),
    Buttons("delete_project", ("project delete",), ADMIN, only="private"),
    Buttons("timezone", (WithoutZone("project new Oak"),), ADMIN, only="private"),
    Buttons("bind", ("project bind",), ADMIN, only="group"),
]

# The step queues the job while Pat has every right. It runs once Pat has only one standing.
JOBS = {
    "file": Row(SHEET[0], FIELD),
    "review_workbook": Row("review workbook", FIELD, SURE),
    "draft": Row("draft 2 weeks roof", FIELD),
    "export": Row("export links", PLANNER, LINKED),
    "progress_workbook": Row("progress workbook", PLANNER, LINKED),
    "report": Row("report", PLANNER, APPROVED),
    "update_workbook": Row("update workbook", PLANNER),
    "train": Row("train", PLANNER),
    "digest_walk": Row(At(3, 7), FIELD, ("digest",)),
    "digest_misses": Row(At(8, 7), FIELD, PROMISED),
    "digest_reminder": Row(At(3, 15), FIELD, (*SURE, "digest")),
    "digest_report": Row(At(5, 15), PLANNER, (*APPROVED, "digest")),
    "digest_unanswered": Row(At(5, 15), PLANNER, ("digest",)),
    "grid_export": Row("export grid", CLIENT),
    "school_objectives": Row("objectives school", CLIENT),
    "compare": Row("compare", CLIENT, COMPARED),
    "retrain": Row("retrain", CLIENT, LABELS_SETTLED),
    "labels": Row("labels", CLIENT, only="private"),
    "project_export": Row("project export", ADMIN, only="private"),
    "project_wipe": Row(confirmation, ADMIN, ("project new Oak", "project delete"), "private"),
    "round_result": Row("labels", TENDER, LABELS_OUT, "private"),
}
