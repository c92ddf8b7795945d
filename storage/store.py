from pathlib import Path

from storage.changes import Changes
from storage.comparisons import Comparisons
from storage.contacts import Contacts
from storage.database import Database
from storage.digests import Digests
from storage.erasure import Erasure
from storage.grids import Grids
from storage.inbox import Inbox
from storage.jobs import Jobs
from storage.lookaheads import Lookaheads
from storage.outbox import Outbox
from storage.people import People
from storage.progress import Progress
from storage.projects import Projects
from storage.questions import Questions
from storage.records import Records
from storage.reports import Reports
from storage.rounds import Rounds
from storage.schedules import Schedules
from storage.scopes import Scopes
from storage.tallies import Tallies
from storage.tasks import Tasks
from storage.uploads import Uploads


class Store:
    """Every repository, over one database. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        db = Database(path)
        self.path, self.transaction, self.close = path, db.transaction, db.close
        self.checkpoint, self.reading = db.checkpoint, db.reading
        self.snapshot, self.in_transaction = db.snapshot, db.in_transaction
        self.changes = Changes(db)
        self.comparisons = Comparisons(db)
        self.contacts = Contacts(db)
        self.digests = Digests(db)
        self.erasure = Erasure(db)
        self.grids = Grids(db)
        self.inbox = Inbox(db)
        self.jobs = Jobs(db)
        self.lookaheads = Lookaheads(db)
        self.outbox = Outbox(db)
        self.people = People(db)
        self.progress = Progress(db)
        self.projects = Projects(db)
        self.questions = Questions(db)
        self.records = Records(db)
        self.reports = Reports(db)
        self.rounds = Rounds(db)
        self.schedules = Schedules(db)
        self.scopes = Scopes(db)
        self.tallies = Tallies(db)
        self.tasks = Tasks(db)
        self.uploads = Uploads(db)
