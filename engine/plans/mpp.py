"""MS Project's own formats and other programs', which MPXJ turns into XML in a Java process of its own."""

import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PurePath

from engine.plans.limits import MEGABYTE, check
from engine.plans.model import Omission, ReadOptions, Schedule
from engine.plans.msproject import read_msproject
from engine.refusal import Refusal

_SECONDS = 180
_COMPOUND = b"\xd0\xcf\x11\xe0"
# MPX, ProjectLibre, and the XML of GanttProject, Planner and Phoenix.
_SIGNS = re.compile(rb"MPX[,;]|\xac\xed\x00\x05|(?:\xef\xbb\xbf)?\s*(?:<\?[^>]*>\s*)?<project[\s>]|PPX!!!!")
# These are databases or have no sign of their own, so they go by the file's name.
SUFFIXES = {
    ".pp",
    ".ppx",
    ".pod",
    ".gan",
    ".planner",
    ".fts",
    ".sp",
    ".cdpx",
    ".cdpz",
    ".gnt",
    ".sdef",
    ".pep",
}


def is_for_mpxj(data: bytes, name: str) -> bool:
    is_mpp = data.startswith(_COMPOUND) and b"MSProject.MP" in data
    return is_mpp or bool(_SIGNS.match(data[:1000])) or PurePath(name).suffix.lower() in SUFFIXES


def read_mpp(data: bytes) -> Schedule:
    converted = convert_to_xml(data)
    schedule = replace(read_msproject(converted, ReadOptions(encoding="utf-8")), format="mpp")
    # MPXJ drops some of GanttProject's links between nested tasks.
    lost = data.count(b"<depend ") - converted.count(b"<PredecessorLink>")
    return replace(schedule, warnings=(*schedule.warnings, *[Omission("lost_links", lost, ())] * (lost > 0)))


def convert_to_xml(data: bytes) -> bytes:
    if b"<!DOCTYPE" in data or b"<!ENTITY" in data:
        raise Refusal("files.xml_entities")
    java, package = shutil.which("java"), find_spec("mpxj")
    if not java or not package or not package.origin:
        raise Refusal("files.mpp_needs_java")
    jars = Path(package.origin).with_name("lib") / "*"
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "schedule.mpp"), Path(folder, "schedule.xml")
        source.write_bytes(data)
        memory = [
            "-Xmx1g",
            "-XX:+UseSerialGC",
            "-XX:CompressedClassSpaceSize=128m",
            "-XX:TieredStopAtLevel=1",
        ]
        command = [java, *memory, "-cp", str(jars), "org.mpxj.sample.MpxjConvert", str(source), str(target)]
        try:
            subprocess.run(command, cwd=folder, capture_output=True, timeout=_SECONDS, check=True)
            check("unzipped", target.stat().st_size / MEGABYTE)
            return target.read_bytes()
        except (subprocess.SubprocessError, OSError):
            raise Refusal("files.mpp_unreadable") from None
