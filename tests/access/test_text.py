"""Text that means something to a platform, a spreadsheet or a library stays text in all that goes out."""

import csv
import io
import re
import zipfile
from pathlib import PurePosixPath

import docx
import openpyxl
import pypdfium2
import pytest
from lxml import etree
from PIL import Image

from bot.channels import terminal
from bot.messages import Button, File, Outgoing
from tests.access.world import LATE, PAST_DOUBTS, At, By, Press, Send, World, jpeg, p6_file
from tests.channels.harness import Bot
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.plans.samples import MSPROJECT
from tests.support.hospital import BRIEF, OBJECTIVES, OTHER_BRIEF, filled
from tests.support.site import CODE

PLAIN = [
    "<!channel>",
    "<b>x</b>",
    "*x*",
    '=HYPERLINK("http://a.example")',
    "+1",
    "-2+3",
    "@everyone",
    "../x",
    r"$\frac$",
    "a & <font size=99>",
    "{0}",
    "https://a.example/x",
    "<r>&</r>",
]
HIDDEN = "a\x1b[2J\x07\u202eb\u2066c"
NAMES = [*PLAIN, HIDDEN]
# Short enough to be a project's or a person's name uncut.
PROJECT = "=1+1 $\\frac$ <!channel> <b>&{0} ../x @everyone a.com\x1b\u202e"
PEOPLE = ["=2+3 $\\frac$ <b>&\x07\u202e", "@everyone <!here> {0}\n#1 Ada"]
FILE_NAME = "../..\\=1+1 $\\frac$ <b>&{0} @everyone\x07\u202e"
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

# Every file that the bot makes, by the start and end of its name, and the text that it must hold as written.
FILES = {
    ("review-", ".xlsx"): PLAIN,
    ("update-", ".xlsx"): PLAIN,
    ("look-ahead-", ".xlsx"): PLAIN,
    ("progress-", ".xlsx"): PLAIN,
    ("p6-import-", ".xlsx"): [],  # it holds no names, and still must hold no formula
    ("to-approve-", ".xlsx"): PLAIN,
    ("report-", ".pdf"): PLAIN,
    ("..", ".xml"): PLAIN[:4],
    ("grid", ".png"): [],
    ("grid-", ".docx"): PLAIN,
    ("grid-", ".pdf"): PLAIN,
    ("grid-", ".xlsx"): PLAIN,
    ("labels-", ".xlsx"): PLAIN,
    ("weights-", ".xlsx"): PLAIN,
    ("bids-", ".xlsx"): PLAIN,
    ("ranking-", ".xlsx"): PLAIN,
    ("comparison", ".png"): [],
    ("comparison", ".xlsx"): PLAIN,
    ("", ".zip"): PLAIN,
}


def sheet(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def on_site():
    yield Send(
        f"{FILE_NAME}.xer", p6_file(PROJECT, [(100 + n, name, name, *LATE) for n, name in enumerate(NAMES)])
    )
    yield from (
        "update",
        "update workbook",
        "draft 1 week from 2026-05-25",
        "baseline 1",
        "find x",
        "what's late?",
    )
    rows = ([name, f"{name} fix", f"A{100 + n}", 50] for n, name in enumerate(NAMES))
    yield Send(f"{FILE_NAME}.csv", sheet(["Area", "Task", "Activity ID", "% Complete"], *rows))
    yield from (
        "review workbook",
        "accept",
        "links",
        Send("a.jpg", jpeg(), f"A100 {' '.join(NAMES[:3])}", "photo"),
    )
    yield from ("progress", "progress workbook", "approve all", "export", "report", "digest", At(3, 7))


def in_the_tender():
    extra = ([f"X.{n}", name, name, name] for n, name in enumerate(NAMES, 1))
    yield Send("aims.csv", OBJECTIVES.replace("description\n", "description,group\n") + sheet(*extra))
    yield Send(
        f"{FILE_NAME}.md", f"{BRIEF}\n\n# {PROJECT}\n\nSolar panels shall produce energy, {' '.join(NAMES)}."
    )
    yield from (f"/pin X.{n} 2 because {name}" for n, name in enumerate(NAMES, 1))
    yield from ("grid", "publish", PAST_DOUBTS, Press("yes"), "export grid", "why H.3", "sections")
    yield from ("labels", By("Mia", "labels workbook"), "labels cancel")
    yield from (
        "weights new",
        By("Mia", "weights workbook"),
        By("Mia", "weights H.1 3"),
        By("Noor", "weights H.2 1"),
    )
    yield from ("weights group mean", Send(f"{FILE_NAME}.txt", OTHER_BRIEF, "compare"), "compare")


def in_the_commission():
    yield from (f"/bids {'; '.join(NAMES)}; rescaling 0", Press("yes"))
    scores = Send("bids.xlsx", lambda book: filled(book, lambda _: (0.5, "<b>&{0} @everyone")))
    yield from (By("Mia", scores), By("Noor", scores), By("Lea", scores), "project members", "project export")


def in_ms_project():
    name = " ".join(PLAIN[:4]).replace("<", "&lt;")
    yield from ("project new Mill", Send(f"{FILE_NAME}.xml", MSPROJECT.replace("Glaze", name)))
    yield from ("glaze 60%", "#4", "approve #4 60%", "export")


@pytest.fixture(scope="module")
def heard(tmp_path_factory, matcher, quickly):
    world = World(tmp_path_factory.mktemp("text"), matcher)
    world.play(By("Ada", f"project new {PROJECT}"))

    def join(account, name, role):
        [invitation] = world.play(By("Ada", f"invite {role}"))
        world.play(CODE.search(invitation.text)[0], name=account, sender_name=name)

    def play(*steps):
        for step in steps:
            with quickly():
                world.play(step)
            assert not world.refusals, [each.text for each in world.heard[-6:]]

    join("Pat", PEOPLE[0], "admin")
    join("Mia", PEOPLE[0], "committee")
    join("Noor", PEOPLE[1], "committee")
    play(*on_site(), *in_the_tender())
    join("Lea", "Lea", "committee")
    play(*in_the_commission(), *in_ms_project())
    return world.heard


def in_workbook(content, name):
    book = openpyxl.load_workbook(io.BytesIO(content))
    cells = [cell for each in book for row in each.rows for cell in row if cell.value is not None]
    formulas = [cell.value for cell in cells if cell.data_type == "f"]
    assert not any(cell.hyperlink for cell in cells)
    if name.startswith("grid-"):  # whose own formulas rank the bids
        formulas = [each for each in formulas if re.search(r"HYPERLINK|^=[12]\+[13]", each)]
    assert not formulas
    return [str(cell.value) for cell in cells]


def in_pdf(content, _):
    assert b"/URI" not in content
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)]


def in_word(content, _):
    document = docx.Document(io.BytesIO(content))
    assert not any(each.is_external for each in document.part.rels.values())
    return [node.text for node in document.element.xpath("//w:t")]


def in_picture(content, _):
    """Read as a formula, the names would have stopped the drawing."""
    Image.open(io.BytesIO(content)).load()
    return []


def in_csv(content, _):
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert not [
        cell for cell in cells if cell.startswith(tuple("=+-@")) and not re.fullmatch(r"-[\d.]+", cell)
    ]
    return cells


def in_archive(content, _):
    archive, texts = zipfile.ZipFile(io.BytesIO(content)), []
    for name in archive.namelist():
        path = PurePosixPath(name)
        assert not (path.is_absolute() or ".." in path.parts or "\\" in name or UNSAFE.search(name))
        if path.suffix in (".csv", ".xlsx") and len(path.parts) == 1:  # the rest is kept as it was sent
            texts += READERS[path.suffix](archive.read(name), name)
    return texts


READERS = {
    ".xlsx": in_workbook,
    ".pdf": in_pdf,
    ".docx": in_word,
    ".png": in_picture,
    ".xml": lambda content, _: list(etree.fromstring(content).itertext()),
    ".csv": in_csv,
    ".zip": in_archive,
}


def files_like(heard, start, end):
    files = [each.file for each in heard if each.file]
    return [file for file in files if file.name.startswith(start) and file.name.endswith(end)]


@pytest.mark.parametrize(("start", "end"), FILES)
def test_a_file_holds_its_text_as_text(heard, start, end):
    files = files_like(heard, start, end)
    assert files, [each.file.name for each in heard if each.file]
    text = "".join("".join(READERS[end](file.content, file.name)) for file in files)
    squeezed = "".join(text.split())
    assert [each for each in FILES[start, end] if "".join(each.split()) not in squeezed] == []


def test_the_name_of_a_project_cannot_turn_a_title_around(heard):
    """It opens the title of each chart and sheet."""
    titles = [in_workbook(file.content, file.name)[0] for file in files_like(heard, "comparison", ".xlsx")]
    assert titles and all(title.startswith(f"{PROJECT[:-2]} · ") for title in titles)


def test_no_file_is_left_out(heard):
    listed = [file for pattern in FILES for file in files_like(heard, *pattern)]
    assert [each.file.name for each in heard if each.file and each.file not in listed] == []


def outgoing(heard, chat):
    buttons = tuple((Button(label, data),) for label, data in heard.buttons.items())
    return Outgoing(chat, "", heard.text, buttons, heard.file and File(heard.file.name, b"content"))


def assert_shown_as_written(texts, labels, file_names):
    assert [each for each in PLAIN if not any(each in text for text in texts)] == []
    assert any("<!channel>" in label for label in labels)
    assert not any(map(UNSAFE.search, [*texts, *labels]))
    assert not any(
        re.search(r"(?m)^\s*#1 Ada$|^\s*#1 Ada: committee", text) for text in texts
    )  # no forged line
    assert file_names and all(re.fullmatch(r"\w[\w .()-]*", name) for name in file_names)


@pytest.mark.parametrize("platform", [FakeSlack, FakeTelegram])
def test_messages_ping_nobody_and_link_nothing(heard, platform):
    with platform() as fake, Bot(fake) as bot:
        fake.wait_until_listening()
        for each in heard:
            bot.send(outgoing(each, fake.person("Ana").chat))
        shown = fake.pending(wait=0)
    assert fake.refusals == [] and [each.live for each in shown if each.live] == []
    labels = [label for each in shown for label in each.buttons]
    assert_shown_as_written(
        [each.text for each in shown], labels, [e.file_name for e in shown if e.file_name]
    )


def test_the_terminal_is_not_driven_and_files_stay_in_its_folder(heard, tmp_path):
    lines = [terminal.render(outgoing(each, "local")) for each in heard]
    files = [*(each.file for each in heard if each.file), File(f"{'é' * 300}.xml", b"")]
    saved = [terminal.save(file, tmp_path) for file in files]
    assert set(saved) == set(tmp_path.iterdir())
    assert_shown_as_written(
        lines, [line.rpartition("\n")[2] for line in lines], [path.name for path in saved]
    )
