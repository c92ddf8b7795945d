"""Progress that names no work, where the bot already knows which activity it is for."""

import re

from bot.conversation.turn import Turn
from engine.language.model import Facts, Report
from engine.refusal import Refusal

_LONGEST = 200


def status_in(turn: Turn, text: str, surely: bool = False) -> Report | None:
    """None if the text is something else. `surely` is for a cell or a command that can hold nothing else."""
    if bare := re.fullmatch(r"(\d{1,3}(?:[.,]\d+)?) ?%?\.?", text):
        stated = float(bare[1].replace(",", "."))
        return Report("", Facts(stated), turn.today) if stated <= 100 else None
    if (
        len(text) > _LONGEST
        or (reading := turn.read(text, "followup" if surely else None)).intent != "followup"
    ):
        return None
    if reading.fault:
        raise reading.fault
    [report] = reading.reports
    if report.more or any(each.is_progress or each.promised for each in report.others):
        raise Refusal("progress.say_plainly")
    return None if report.task or reading.place or report.facts == Facts() else report
