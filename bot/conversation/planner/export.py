"""`export`: approved progress for P6 or MS Project, and links and progress as a workbook."""

from collections.abc import Mapping
from datetime import timedelta
from pathlib import PurePath
from typing import Any

from bot.conversation.outcome import Job, Outcome
from bot.conversation.planner import closing
from bot.conversation.replies import Reply
from bot.conversation.roles import PLANNER
from bot.conversation.shared.ledgers import ledger_of
from bot.conversation.turn import Turn
from bot.messages import File
from engine.documents.formats import day
from engine.language.words import means
from engine.plans.mpp import convert_to_xml
from engine.plans.msproject_writer import with_progress
from engine.plans.p6_writer import import_workbook
from engine.plans.reading import unzipped
from engine.progress.ledger import Ledger
from engine.progress.workbook import progress_workbook
from engine.refusal import Refusal


def takes(_: Turn, subject: str) -> bool:
    return means(subject, "export_progress") or means(subject, "export_links")


def export(turn: Turn, subject: str) -> Outcome:
    turn.require(PLANNER)
    if subject and not takes(turn, subject):
        raise Refusal("export.what")
    return Job("export", {"links_only": means(subject, "export_links")}, holds=True)


def run(turn: Turn, job: Mapping[str, Any]) -> Outcome:
    everything, through = ledger_of(turn), closing.cut_off(turn)
    ledger = everything.as_of(through)
    if not ledger.tasks and not ledger.approved:
        raise Refusal("linking.no_links")
    lines = [turn.say("export.workbook", count=len(ledger.tasks), approved=len(ledger.approved))]
    if waiting := len(ledger.pending(through)):
        lines.append(turn.say("export.waiting", count=waiting))
    if later := sum(ledger.approved.get(key) != verdict for key, verdict in everything.approved.items()):
        lines.append(turn.say("export.later", count=later))
    file = File(f"progress-{turn.today}.xlsx", progress_workbook(ledger, turn.language))
    workbook = Reply("\n".join(lines), file=file, private=True)
    if job["links_only"] or ledger.schedule.format == "sheet":
        return workbook
    return [_for_scheduler(turn, ledger) if ledger.approved else turn.reply("export.nothing"), workbook]


def _for_scheduler(turn: Turn, ledger: Ledger) -> Reply:
    schedule = ledger.schedule
    changed = [(ledger.activities[key], ledger.standing(key)) for key in ledger.approved]
    through = closing.named_cut_off(turn) or max(verdict.through for verdict in ledger.approved.values())
    values = {
        "count": len(changed),
        "date": day(through, turn.language),
        "next": day(through + timedelta(1), turn.language),
    }
    if schedule.format in ("xer", "p6_xml"):
        file = File(f"p6-import-{through}.xlsx", import_workbook(changed))
        return Reply(turn.say("export.p6", **values), file=file, private=True)
    version = turn.store.schedules.current(turn.project.id)
    upload = version and turn.store.uploads.get(version.upload)
    if not version or not upload or version.id != turn.opened.version:
        raise Refusal("schedules.changed_meanwhile")
    content, name = unzipped(upload.content, upload.name, version.options)
    if schedule.format == "mpp":
        content = convert_to_xml(content)
    file = File(
        f"{PurePath(name).stem}-{through}.xml",
        with_progress(content, changed, version.options.encoding, through=through),
    )
    return Reply(turn.say("export.msproject", **values), file=file, private=True)
