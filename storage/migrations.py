"""The schema. A released migration never changes: add another."""

import hashlib
import json

import sqlite_utils

migrations = sqlite_utils.Migrations("tieback")


@migrations()
def access(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE projects (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            timezone TEXT NOT NULL,
            created_at TEXT NOT NULL
        );
        CREATE TABLE people (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            admin INTEGER NOT NULL DEFAULT 0,
            language TEXT,
            project INTEGER REFERENCES projects ON DELETE SET NULL
        );
        CREATE TABLE accounts (
            platform TEXT,
            user TEXT,
            person INTEGER NOT NULL REFERENCES people,
            PRIMARY KEY (platform, user)
        );
        CREATE TABLE members (
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            person INTEGER REFERENCES people,
            role TEXT,
            PRIMARY KEY (person, project, role)
        );
        CREATE TABLE invitations (
            code_hash TEXT PRIMARY KEY,
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            roles TEXT NOT NULL,
            admin INTEGER NOT NULL,
            person INTEGER REFERENCES people,
            created_by INTEGER REFERENCES people,
            expires_at TEXT NOT NULL
        );
        CREATE TABLE groups (
            platform TEXT,
            chat TEXT,
            project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            PRIMARY KEY (platform, chat)
        );
    """)


@migrations()
def messages(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE uploads (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            name TEXT NOT NULL,
            received_at TEXT NOT NULL,
            kept INTEGER NOT NULL DEFAULT 0,
            content BLOB NOT NULL
        );
        CREATE TABLE inbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            platform TEXT NOT NULL,
            event TEXT NOT NULL,
            chat TEXT NOT NULL,
            sender TEXT NOT NULL,
            state TEXT NOT NULL,
            received_at TEXT NOT NULL,
            message TEXT,
            upload INTEGER REFERENCES uploads ON DELETE SET NULL,
            UNIQUE (platform, event)
        );
        CREATE INDEX inbox_open ON inbox (platform, chat, sender, id)
            WHERE state IN ('fetching', 'ready');
        CREATE INDEX inbox_uploads ON inbox (upload) WHERE upload IS NOT NULL;
        CREATE TABLE jobs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            platform TEXT NOT NULL,
            chat TEXT NOT NULL,
            sender TEXT NOT NULL,
            message TEXT NOT NULL,
            kind TEXT NOT NULL,
            data TEXT NOT NULL,
            holds_sender INTEGER NOT NULL,
            starts INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE questions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            person INTEGER NOT NULL REFERENCES people,
            platform TEXT NOT NULL,
            chat TEXT NOT NULL,
            thread TEXT NOT NULL,
            origin TEXT NOT NULL,
            batch TEXT NOT NULL,
            kind TEXT NOT NULL,
            data TEXT NOT NULL,
            options TEXT NOT NULL,
            typed INTEGER NOT NULL,
            asked_at TEXT NOT NULL,
            answer TEXT
        );
        CREATE INDEX questions_by_chat ON questions (person, platform, chat, id);
        CREATE TABLE outbox (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            platform TEXT NOT NULL,
            chat TEXT NOT NULL,
            recipient TEXT NOT NULL,
            message TEXT NOT NULL,
            question INTEGER REFERENCES questions ON DELETE SET NULL,
            file BLOB
        );
        CREATE TABLE sent (
            platform TEXT,
            chat TEXT,
            message TEXT,
            thread TEXT NOT NULL,
            question INTEGER REFERENCES questions ON DELETE SET NULL,
            PRIMARY KEY (platform, chat, message)
        );
        CREATE INDEX sent_by_question ON sent (question);
        CREATE INDEX sent_by_thread ON sent (platform, chat, thread);
    """)


@migrations()
def schedules_and_links(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE changes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            person INTEGER NOT NULL REFERENCES people,
            made_at TEXT NOT NULL,
            kind TEXT NOT NULL,
            subject TEXT NOT NULL,
            undoes INTEGER UNIQUE REFERENCES changes ON DELETE CASCADE
        );
        CREATE INDEX changes_by_person ON changes (project, person, id);
        CREATE VIEW standing_changes AS
            SELECT * FROM changes
            WHERE undoes IS NULL
            AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.undoes = changes.id);
        CREATE TABLE schedule_versions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            upload INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
            options TEXT NOT NULL,
            schedule BLOB NOT NULL
        );
        CREATE TABLE tasks (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            identity TEXT NOT NULL,
            text TEXT NOT NULL,
            context TEXT NOT NULL,
            occurrence INTEGER NOT NULL,
            UNIQUE (project, identity)
        );
        CREATE TABLE mentions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
            text TEXT NOT NULL,
            sent TEXT NOT NULL,
            day TEXT NOT NULL,
            percent REAL,
            facts TEXT NOT NULL,
            planned TEXT
        );
        CREATE INDEX mentions_by_task ON mentions (task);
        CREATE INDEX mentions_by_change ON mentions (change);
        CREATE TABLE decisions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
            keys TEXT NOT NULL,
            offered TEXT NOT NULL
        );
        CREATE INDEX decisions_by_task ON decisions (task, id);
        CREATE INDEX decisions_by_change ON decisions (change);
        CREATE TABLE learned (
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            name TEXT,
            learned_at TEXT NOT NULL,
            weights BLOB NOT NULL,
            PRIMARY KEY (project, name)
        );
    """)


@migrations()
def lookaheads(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE lookaheads (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            upload INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
            digest TEXT NOT NULL
        );
        CREATE TABLE layouts (
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            person INTEGER REFERENCES people,
            doubt TEXT,
            answer TEXT NOT NULL,
            PRIMARY KEY (project, person, doubt)
        );
    """)


@migrations()
def briefs_and_grids(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE briefs (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            upload INTEGER REFERENCES uploads ON DELETE CASCADE, brief BLOB NOT NULL);
        CREATE TABLE grid_edits (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, edit TEXT NOT NULL);
        CREATE TABLE published_grids (
            project INTEGER REFERENCES projects ON DELETE CASCADE, version INTEGER,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, grid BLOB NOT NULL,
            PRIMARY KEY (project, version));
    """)


@migrations()
def progress(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE shares (
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
            activity TEXT NOT NULL,
            share REAL NOT NULL,
            PRIMARY KEY (change, task)
        );
        CREATE TABLE verdicts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            verdict TEXT NOT NULL
        );
        CREATE INDEX verdicts_by_change ON verdicts (change);
        CREATE TABLE baselines (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            schedule BLOB NOT NULL
        );
    """)


@migrations()
def own_objectives(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE objective_lists (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, criteria TEXT NOT NULL);
        CREATE TABLE rescorings (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, briefs BLOB NOT NULL);
        CREATE TABLE scorers (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            objectives TEXT NOT NULL, arrays BLOB NOT NULL);
    """)


@migrations()
def field_reports(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE origins (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            platform TEXT NOT NULL,
            chat TEXT NOT NULL,
            message TEXT NOT NULL,
            at REAL NOT NULL
        );
        CREATE TABLE replacements (
            replaced INTEGER REFERENCES changes ON DELETE CASCADE,
            change INTEGER REFERENCES changes ON DELETE CASCADE,
            PRIMARY KEY (replaced, change)
        );
        CREATE TABLE photos (
            change INTEGER REFERENCES changes ON DELETE CASCADE,
            upload INTEGER REFERENCES uploads ON DELETE CASCADE,
            PRIMARY KEY (change, upload)
        );
        DROP VIEW standing_changes;
        CREATE VIEW standing_changes AS
            SELECT * FROM changes
            WHERE undoes IS NULL
            AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.undoes = changes.id)
            AND NOT EXISTS (
                SELECT 1 FROM replacements WHERE replaced = changes.id
                AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.undoes = replacements.change));
    """)


@migrations()
def rounds(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE contacts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            platform TEXT NOT NULL, user TEXT NOT NULL, language TEXT NOT NULL, UNIQUE (platform, user));
        CREATE TABLE rounds (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            topic TEXT NOT NULL, agenda TEXT NOT NULL, revealed TEXT);
        CREATE TABLE marks (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
            member INTEGER NOT NULL, marks TEXT NOT NULL);
        CREATE INDEX marks_by_member ON marks (round, member);
    """)


@migrations()
def digests(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE digests (
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            platform TEXT,
            chat TEXT,
            message TEXT NOT NULL,
            scope TEXT NOT NULL,
            PRIMARY KEY (project, platform, chat)
        );
        CREATE TABLE digests_queued (
            project INTEGER REFERENCES projects ON DELETE CASCADE,
            platform TEXT,
            chat TEXT,
            kind TEXT,
            day TEXT,
            PRIMARY KEY (project, platform, chat, kind, day)
        );
    """)


@migrations()
def comparisons(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE compared_briefs (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE, brief BLOB NOT NULL);
        CREATE TABLE standard_grids (
            change INTEGER PRIMARY KEY REFERENCES changes ON DELETE CASCADE,
            objectives TEXT NOT NULL, weights TEXT NOT NULL);
    """)


@migrations()
def deleting_projects(db: sqlite_utils.Database) -> None:
    """Without an index on a foreign key, each deleted parent costs a scan of its children's table."""
    db.executescript("""
        CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT);
        CREATE INDEX accounts_by_person ON accounts (person);
        CREATE INDEX briefs_by_upload ON briefs (upload);
        CREATE INDEX changes_by_author ON changes (person);
        CREATE INDEX lookaheads_by_upload ON lookaheads (upload);
        CREATE INDEX outbox_by_question ON outbox (question);
        CREATE INDEX photos_by_upload ON photos (upload);
        CREATE INDEX published_grids_by_change ON published_grids (change);
        CREATE INDEX questions_by_project ON questions (project);
        CREATE INDEX replacements_by_change ON replacements (change);
        CREATE INDEX schedule_versions_by_change ON schedule_versions (change);
        CREATE INDEX schedule_versions_by_upload ON schedule_versions (upload);
        CREATE INDEX shares_by_task ON shares (task);
        CREATE INDEX uploads_by_project ON uploads (project);
    """)


@migrations()
def under_load(db: sqlite_utils.Database) -> None:
    """The plus keeps SQLite off the index on `undoes`, through which it read every project's changes."""
    db.executescript("""
        DROP VIEW standing_changes;
        CREATE VIEW standing_changes AS
            SELECT * FROM changes
            WHERE +undoes IS NULL
            AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.undoes = changes.id)
            AND NOT EXISTS (
                SELECT 1 FROM replacements WHERE replaced = changes.id
                AND NOT EXISTS (SELECT 1 FROM changes undo WHERE undo.undoes = replacements.change));
        CREATE INDEX changes_by_kind ON changes (project, kind, id);
        CREATE INDEX outbox_by_recipient ON outbox (platform, chat, recipient);
        ALTER TABLE inbox ADD COLUMN in_hand INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE inbox ADD COLUMN crashes INTEGER NOT NULL DEFAULT 0;
    """)


@migrations()
def answered_files(db: sqlite_utils.Database) -> None:
    """A file that was fetched twice could leave its answered message waiting again, without its text."""
    db.execute("UPDATE inbox SET state = 'done', upload = NULL WHERE state = 'ready' AND message IS NULL")


@migrations()
def scopes(db: sqlite_utils.Database) -> None:
    """Links that have no row in `scopes` are judged when their project is next opened."""
    db.executescript("""
        CREATE TABLE scopes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
            activity TEXT NOT NULL,
            scope TEXT NOT NULL
        );
        CREATE INDEX scopes_by_change ON scopes (change);
        CREATE INDEX scopes_by_activity ON scopes (activity);
        CREATE INDEX scopes_by_task ON scopes (task, activity);
        ALTER TABLE shares RENAME TO old_shares;
        CREATE TABLE shares (
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
            activity TEXT NOT NULL,
            share REAL,
            PRIMARY KEY (change, task, activity)
        );
        INSERT INTO shares SELECT * FROM old_shares;
        DROP TABLE old_shares;
        CREATE INDEX shares_by_task ON shares (task);
        CREATE INDEX shares_by_activity ON shares (activity);
        ALTER TABLE tasks ADD COLUMN cited TEXT NOT NULL DEFAULT '';
        ALTER TABLE verdicts ADD COLUMN activity TEXT NOT NULL DEFAULT '';
        ALTER TABLE verdicts ADD COLUMN shares TEXT NOT NULL DEFAULT '[]';
        UPDATE verdicts SET activity = json_extract(verdict, '$.proposal.key');
        CREATE INDEX verdicts_by_activity ON verdicts (activity);
    """)
    # Each verdict gets the weights that stood when it was given.
    for number, change, key, verdict in db.execute(
        "SELECT id, change, activity, verdict FROM verdicts"
    ).fetchall():
        given = db.execute(
            "SELECT task, share FROM shares WHERE task IN (SELECT value FROM json_each(?1, '$.tasks'))"
            " AND activity = ?2 AND change < ?3"
            " AND NOT EXISTS (SELECT 1 FROM changes WHERE undoes = shares.change AND id < ?3)"
            " ORDER BY change",
            [verdict, key, change],
        )
        db.execute(
            "UPDATE verdicts SET shares = ? WHERE id = ?", [json.dumps(list(dict(given).items())), number]
        )


@migrations()
def monthly_close(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE cut_offs (
            project INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
            version INTEGER NOT NULL,
            day TEXT NOT NULL,
            named_on TEXT NOT NULL
        );
        CREATE TABLE counted_in (
            mention INTEGER NOT NULL REFERENCES mentions ON DELETE CASCADE,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            day TEXT NOT NULL,
            PRIMARY KEY (mention, change)
        );
        CREATE INDEX counted_in_by_change ON counted_in (change);
        CREATE INDEX questions_by_kind ON questions (person, kind, id);
        ALTER TABLE projects ADD COLUMN zone_settled INTEGER NOT NULL DEFAULT 0;
    """)


@migrations()
def typed_questions(db: sqlite_utils.Database) -> None:
    """Each kind of question gets one shape. Those that had two are told apart, and a day is never blank."""
    db.executescript("""
        UPDATE questions SET kind = 'known' WHERE kind = 'undo' AND json_extract(data, '$.task') IS NOT NULL;
        UPDATE questions SET kind = 'decided' WHERE kind = 'undo' AND json_extract(data, '$.approval');
        UPDATE questions SET kind = 'quotes', data = json_set(data, '$.subject', json_extract(data, '$.why'))
            WHERE kind = 'grid' AND json_type(data, '$.why') IS NOT NULL;
        UPDATE questions SET data = json_replace(data, '$.offers', (
            SELECT json_group_array(json_remove(value, '$.day')) FROM json_each(data, '$.offers')))
            WHERE kind = 'items';
        CREATE INDEX questions_by_batch ON questions (person, batch);
    """)


@migrations()
def diary(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE notes (
            id INTEGER PRIMARY KEY,
            change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
            day TEXT NOT NULL,
            text TEXT NOT NULL
        );
        CREATE INDEX notes_by_change ON notes (change);
        CREATE INDEX notes_by_day ON notes (day);
    """)


@migrations()
def outages_and_edits(db: sqlite_utils.Database) -> None:
    db.executescript("""
        CREATE TABLE listening (platform TEXT PRIMARY KEY, heard_until TEXT NOT NULL);
        INSERT INTO listening SELECT platform, max(received_at) FROM inbox GROUP BY platform;
        ALTER TABLE inbox ADD COLUMN origin TEXT;
        ALTER TABLE inbox ADD COLUMN checksum INTEGER;
        CREATE INDEX inbox_by_origin ON inbox (platform, chat, origin);
        CREATE INDEX changes_by_project ON changes (project, id);
    """)


@migrations()
def tallies(db: sqlite_utils.Database) -> None:
    """They are worked out when a project's schedule is next opened."""
    db.executescript("""
        CREATE TABLE tallied (
            project INTEGER PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
            version INTEGER NOT NULL, change INTEGER NOT NULL
        );
        CREATE TABLE tallies (
            project INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
            activity TEXT NOT NULL, task INTEGER NOT NULL, last_day TEXT NOT NULL,
            tells INTEGER NOT NULL, to_review INTEGER NOT NULL, tally TEXT NOT NULL,
            PRIMARY KEY (project, activity, task)
        );
    """)


@migrations()
def checksums(db: sqlite_utils.Database) -> None:
    """They have a table of their own, since changing a file's row would write the file again."""
    db.conn.create_function("sha256", 1, lambda content: hashlib.sha256(content).hexdigest())
    db.executescript("""
        CREATE TABLE checksums (
            upload INTEGER PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, sha256 TEXT NOT NULL
        );
        CREATE INDEX checksums_by_value ON checksums (sha256);
        INSERT INTO checksums SELECT id, sha256(content) FROM uploads;
    """)


@migrations()
def deleting_in_steps(db: sqlite_utils.Database) -> None:
    """A project is listed here, with its people, from its deletion until its last row is gone."""
    db.executescript("""
        CREATE TABLE deleted_projects (project INTEGER PRIMARY KEY, people TEXT NOT NULL);
        CREATE VIEW live_projects AS
            SELECT * FROM projects WHERE id NOT IN (SELECT project FROM deleted_projects);
    """)
