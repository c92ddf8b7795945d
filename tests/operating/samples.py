import sqlite3
import subprocess
from contextlib import closing
from io import BytesIO

from PIL import Image

from bot.messages import Attachment


def jpeg(colour="red"):
    content = BytesIO()
    Image.new("RGB", (64, 48), colour).save(content, "JPEG")
    return content.getvalue()


def send_photo(person, content, caption="", name="photo.jpg"):
    return person.site.deliver(person.message(caption, attachment=Attachment("photo", name)), content)


def link(person, text, activity):
    person.say(text)
    return person.one(activity)


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, values).fetchall()


def dump(path):
    tables = query(path, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*sqlite_*'")
    return {table: query(path, f"SELECT * FROM {table}") for (table,) in tables}


def files_holding(folder, word):
    """In another process: closing a database's file here would drop this one's locks on it."""
    return subprocess.run(["grep", "-rlia", word, folder], capture_output=True, text=True).stdout.split()


def fill(path, project, word):
    """A row of the project in every table that hangs on one, found from the schema. Returns those tables."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA foreign_keys = ON")
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        person = db.execute("INSERT INTO people (name) VALUES (?)", [word]).lastrowid
        rows = {"projects": project, "people": person}
        for table in tables:
            links = {key[3]: key for key in db.execute(f"PRAGMA foreign_key_list({table})")}
            if not any(key[6] == "CASCADE" for key in links.values()):
                continue
            values = {}
            for _, column, kind, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                if column in links:
                    values[column] = rows.get(links[column][2])
                elif column != "id":
                    values[column] = {"TEXT": f'"{word}"', "BLOB": word.encode()}.get(kind, project)
            insert = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
            rows[table] = db.execute(insert, list(values.values())).lastrowid
    return set(rows)
