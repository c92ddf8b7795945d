"""XML into a tree of just the elements that a reader uses, so that a large export stays small."""

import re
from collections.abc import Set
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat
from xml.sax.saxutils import unescape

from engine.plans.limits import check
from engine.plans.text import decode, tidy
from engine.refusal import Refusal

_DECLARED = re.compile(rb"""<\?xml[^>]{0,40}encoding=["']((?!utf)[\w-]+)""", re.IGNORECASE)
# XML forbids these, and P6 copies them from notes all the same.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0?[0-8bcef]|x1[0-9a-f]|[0-8]);", re.IGNORECASE
)


def parse(data: bytes, wanted: Set[str], encoding: str | None) -> Element:
    check("xml_tags", data.count(b"<"))
    declared = _DECLARED.match(data)
    text = decode(data, encoding or (declared[1].decode() if declared else None))
    tree = _Tree(wanted)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.text.append
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(_CONTROL.sub("", text).lstrip(), True)
    except expat.ExpatError as error:
        if tree.root_tag and tree.root_tag + ">" not in text[-200:]:
            raise Refusal("files.truncated") from None
        raise Refusal("files.bad_xml", line=error.lineno) from None
    return tree.open[0][0]


def words(element: Element, tag: str) -> str:
    """A name. Some exporters escape it although it stands in CDATA."""
    return tidy(unescape(element.findtext(tag, ""), {"&quot;": '"', "&apos;": "'", "&#39;": "'"}))


def _refuse_doctype(*_: object) -> None:
    raise Refusal("files.xml_entities")


class _Tree:
    def __init__(self, wanted: Set[str]) -> None:
        self.wanted = {tag: tag for tag in wanted}  # one string serves every element of a kind
        self.open = [Element("")]
        self.root_tag = ""
        self.skipped = 0  # how deep we are inside an unwanted element
        self.kept = 0
        self.text: list[str] = []

    def start(self, tag: str, _: object) -> None:
        self.text.clear()
        self.root_tag = self.root_tag or tag
        name = None if self.skipped else self.wanted.get(tag.rpartition(":")[2])
        if name or len(self.open) == 1:
            self.open.append(SubElement(self.open[-1], name or tag))
            self.kept += 1
            check("xml_fields", self.kept)
        else:
            self.skipped += 1
        check("xml_depth", len(self.open) + self.skipped - 1)

    def end(self, _: str) -> None:
        if self.skipped:
            self.skipped -= 1
        else:
            self.open.pop().text = "".join(self.text).strip()
        self.text.clear()
