"""One project with a schedule, a tender and a group, and scenes played in it that can be gone back to."""

import re
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from io import BytesIO
from itertools import pairwise

from PIL import Image

from bot.messages import Attachment
from bot.runtime import clock
from bot.runtime.floods import Allowance
from bot.runtime.unanswered import Unanswered
from tests.plans.samples import task, xer
from tests.support.hospital import BRIEF, OBJECTIVES
from tests.support.site import Site

MAPLE, BIRCH, GROUP = 1, 2, "crew"
ROLES = ("field", "planner", "client", "committee")
STRANGER = "I work only with people who were invited. If you have an invitation code, send it to me."
PROJECT_DATA = re.compile(r"Maple|Drywall|Roof Membrane|Infection|Patient privacy|Mia|Noor|Quercia")
_TRAFFIC = ("inbox", "outbox", "sent", "contacts", "sqlite_sequence", "checksums")
_DERIVED = ("tallies", "tallied")


def p6_file(project, activities, data_date="2026-05-29", chained=False):
    """Each activity is an id, a heading, a name, and its first and last day. Its name is also its trade."""
    headings = list(dict.fromkeys(heading for _, heading, *_ in activities))
    return xer(
        PROJECT=[{"proj_id": 1, "proj_short_name": "P", "last_recalc_date": f"{data_date} 08:00"}],
        PROJWBS=[
            {"wbs_id": 100, "proj_id": 1, "proj_node_flag": "Y", "wbs_name": project},
            *(
                {"wbs_id": n, "proj_id": 1, "parent_wbs_id": 100, "wbs_name": h}
                for n, h in enumerate(headings, 1)
            ),
        ],
        TASK=[
            task(id_, name, wbs_id=headings.index(heading) + 1, target_start_date=start, target_end_date=end)
            for id_, heading, name, start, end in activities
        ],
        TASKPRED=[{"pred_task_id": a[0], "task_id": b[0]} for a, b in pairwise(activities) if chained],
        ACTVTYPE=[{"actv_code_type_id": 1, "actv_code_type": "Responsibility"}],
        ACTVCODE=[{"actv_code_id": a[0], "actv_code_type_id": 1, "actv_code_name": a[2]} for a in activities],
        TASKACTV=[{"task_id": a[0], "actv_code_id": a[0]} for a in activities],
    )


LATE = "2026-05-18 08:00", "2026-05-29 17:00"
ACTIVITIES = [
    (100 * level + 10 * number, f"Level {level}", f"{work} L{level}", *LATE)
    for level in (2, 3, 4)
    for number, work in enumerate(("Metal Stud Framing", "Drywall", "Paint Walls"), 1)
] + [(500, "Envelope", "Roof Membrane", "2026-06-08 08:00", "2026-06-19 17:00")]
SCHEDULE = p6_file("Maple", ACTIVITIES)


def jpeg():
    Image.new("RGB", (120, 90), "orange").save(content := BytesIO(), "JPEG")
    return content.getvalue()


@dataclass(frozen=True)
class Send:
    name: str
    content: str | bytes | Callable  # a function is given the last file that the sender got
    caption: str = ""
    kind: str = "file"


@dataclass(frozen=True)
class Press:
    value: str
    if_offered: bool = False


@dataclass(frozen=True)
class By:
    """In that person's private chat."""

    name: str
    step: object


@dataclass(frozen=True)
class WithoutZone:
    """From a platform whose profiles have no time zone."""

    text: str


@dataclass(frozen=True)
class Joins:
    """The committee."""

    name: str


@dataclass(frozen=True)
class At:
    day: int
    hour: int


PAST_DOUBTS = Press("skip_the_rest", if_offered=True)


def rows_of(db):
    """All but the traffic itself. A file that nothing has taken is dropped after a week."""
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {
        table: db.execute(f"SELECT * FROM {table}{' WHERE kept' * (table == 'uploads')}").fetchall()
        for table in tables
        if table not in (*_TRAFFIC, *_DERIVED)
    }


@cache
def _made(edit, content):
    return edit(content)


class World:
    """A step is Pat's text, a function from the last reply to it, or a class above. Pat has every right."""

    def __init__(self, home, matcher):
        self.site = site = Site(home, matcher)
        self.store, self.heard, self.refusals = site.store, [], []
        self._db = site.store.people._db._db.conn
        self._db.execute("PRAGMA synchronous = OFF")
        self._note_refusals(site.worker.conversation)
        site.worker.conversation._strangers = Allowance(each=1, together=1, seconds=0)  # each is answered

    def build(self):
        site = self.site
        self.play(By("Ada", Send("Maple.xer", SCHEDULE)), By("Ada", "project timezone UTC"))
        site.admin.press(site.admin.one("project bind", chat=GROUP), "Yes")
        for name, roles in (("Pat", " ".join(ROLES)), ("Mia", "committee"), ("Noor", "committee")):
            site.member(name, roles)
        self.pat = self.store.people.by_account("test", "Pat").id
        self.store.people.set_admin(self.pat, True)
        tender = Send("aims.csv", OBJECTIVES), Send("wing.md", BRIEF), "publish", PAST_DOUBTS, Press("yes")
        birch = (
            "project new Birch",
            Send("aims.csv", "code,name,description\nB.1,Cost,Cheap\nB.2,Time,Fast\n"),
        )
        self.play(*(By("Ada", step) for step in (*tender, "/pin H.1 40 zebra", *birch, "project Maple")))
        assert not self.refusals
        self._scenes = {}
        self._start = self.save()
        return self

    def _note_refusals(self, conversation):
        refuse = conversation.refuse

        def noting(message, refusal, finish):
            self.refusals.append(refusal.key)
            refuse(message, refusal, finish)

        conversation.refuse = noting

    def save(self):
        self._db.backup(copy := sqlite3.connect(":memory:"))
        return copy, self.site.workshop._open.copy(), list(self.heard), self.site.now

    def restore(self, saved):
        copy, opened, heard, self.site.now = saved
        copy.backup(self._db)
        self.site.workshop.links.forget(MAPLE)
        self.site.workshop._open, self.heard, self.refusals = opened.copy(), list(heard), []
        for each in opened.values():
            each.unanswered = Unanswered()

    def enter(self, scene=(), chat=None):
        """Each scene is played once, and copied after that."""
        chat = None if all(isinstance(step, By) for step in scene) else chat
        if saved := self._scenes.get((scene, chat)) if scene else self._start:
            return self.restore(saved)
        self.enter(scene[:-1], chat)
        self.play(scene[-1], chat=chat)
        assert not self.refusals, (scene[-1], self.heard[-1].text)
        self._scenes[scene, chat] = self.save()
        return None

    def rows(self):
        return rows_of(self._db)

    def become(self, who):
        """Leaves Pat with one standing, and gives the account that acts."""
        if who in ("stranger", "guest"):
            return who
        self.store.people.set_admin(self.pat, who == "admin")
        for project in (MAPLE, BIRCH):
            self.store.projects.remove_member(project, self.pat)
        for role in ROLES:
            if who in (role, "neighbour"):
                self.store.projects.add_member(BIRCH if who == "neighbour" else MAPLE, self.pat, role)
        return "Pat"

    def asked(self, kind=None, of="Pat"):
        """The last message with buttons that the person can see, and its question."""
        for heard in reversed(self.heard):
            if heard.buttons and heard.chat in (of, GROUP):
                question = self.store.questions.get(int(next(iter(heard.buttons.values())).partition(":")[0]))
                if kind in (None, question.kind):
                    return heard, question
        raise AssertionError(f"no {kind} among {[each.text for each in self.heard[-3:]]}")

    def play(self, *steps, name="Pat", chat=None, run_jobs=True, **fields):
        start = len(self.heard)
        for step in steps:
            if isinstance(step, By):
                self.play(step.step, name=step.name, run_jobs=run_jobs)
                continue
            if isinstance(step, Joins):
                self.site.member(step.name, "committee")
            elif isinstance(step, At):
                self.site.now = datetime(2026, 6, step.day, step.hour, 1, tzinfo=UTC)
                clock.queue_due(self.store, self.site.workshop, self.site.now)
            else:
                self._accept(step, name, chat, fields)
            self.site.worker.drain(jobs=run_jobs)
            self.heard += self.site.collect()
        return self.heard[start:]

    def _accept(self, step, name, chat, fields):
        person, owner = self.site.person(name), "Pat" if name in ("stranger", "guest") else name
        fields = fields | ({"sender_name": "", "language": ""} if name == "guest" else {})  # has no profile
        step = step(self.heard[-1].text) if callable(step) else step
        if isinstance(step, WithoutZone):
            step, person.timezone = step.text, ""
        if isinstance(step, str):
            return self.site.worker.accept(person.message(step, chat, **fields))
        if isinstance(step, Press):
            heard, question = self.asked(of=owner)
            if step.if_offered and step.value not in question.options:
                return None
            return self.site.worker.accept(
                person.message(reply_to=heard, press=f"{question.id}:{step.value}")
            )
        content = step.content
        if callable(content):
            content = _made(
                content, next(h.file for h in reversed(self.heard) if h.file and h.chat == owner).content
            )
        attachment = Attachment(step.kind, step.name)
        self.site.worker.accept(person.message(step.caption, chat, attachment=attachment, **fields))
        for received in self.store.inbox.to_fetch("test"):
            self.site.worker.fetched(
                received.id, step.name, content.encode() if isinstance(content, str) else content
            )
        return None
