"""Whose file is whose, in a Canvas download, a Moodle download or a plain folder."""

import dataclasses
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from centroid_course.lms.archive import Entry

MOODLE = re.compile(r"(?:.*?/)??(?P<prefix>(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+)(?:_/|_|/)(?P<file>.+)")
CANVAS_END = r"_(?:(?P<attempt>\d{1,18})_(?P<file>.+)|(?P<entry>text|link)\.html)"
CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+){CANVAS_END}")
# A name may itself end in an underscore and a number, so there are two ways to read a file's name.
CANVAS = [
    re.compile(rf"(?P<name>{name})_(?P<late>LATE_|late_)?(?P<id>\d+){CANVAS_END}") for name in (r"\w*?", r"\w*?_\d+")
]


@dataclass(frozen=True)
class File:
    name: str
    entry: Entry
    attempt: int = 0  # Canvas numbers attachments in the order of their upload.
    prefix: str = ""
    late: bool = False


@dataclass
class Sender:
    lms_id: str
    name: str
    files: list[File] = field(default_factory=list)


@dataclass
class Download:
    lms: str  # canvas, moodle or folder
    senders: dict[str, Sender] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)

    def add(self, lms_id: str, name: str, file: File) -> None:
        self.senders.setdefault(lms_id, Sender(lms_id, name)).files.append(file)


def sort_download(entries: list[Entry], names: Collection[str], known_ids: Collection[str]) -> Download:
    """`names` are those of the assignment and its notebooks. `known_ids` come from a roster."""
    layouts = (_moodle(entries), _canvas(entries, known_ids))
    for layout in layouts:
        if layout.senders and (layout.lms == "moodle" or len(layout.unplaced) < len(entries) * 0.75):
            return layout
    return _folder(entries, names)


def _moodle(entries: list[Entry]) -> Download:
    download = Download("moodle")
    for entry in entries:
        if match := MOODLE.fullmatch(entry.path):
            download.add(match["id"], match["name"], File(match["file"], entry, prefix=f"{match['prefix']}_"))
        else:
            download.unplaced.append(entry.path)
    return download


def _canvas(entries: list[Entry], known_ids: Collection[str]) -> Download:
    download, folders = Download("canvas"), set()
    for entry in entries:
        name = PurePosixPath(entry.path).name
        readings = [match for pattern in (CANVAS_ANONYMOUS, *CANVAS) if (match := pattern.fullmatch(name))]
        if not readings:
            download.unplaced.append(entry.path)
            continue
        match = next((match for match in readings if match["id"] in known_ids), readings[0])
        prefix = name[: match.start("file")] if match["file"] else ""
        file = File(
            match["file"] or f"{match['entry']}.html", entry, int(match["attempt"] or 0), prefix, bool(match["late"])
        )
        download.add(match["id"], match["name"], file)
        folders.add(PurePosixPath(entry.path).parent)
        # Canvas puts all files side by side, and gives an id one name. Otherwise the numbers are something else,
        # as in ada/hw_1_2_final.ipynb or ada_2026_10_work.ipynb.
        if len(folders) > 1 or download.senders[match["id"]].name != match["name"]:
            return Download("canvas")
    return download


def _folder(entries: list[Entry], names: Collection[str]) -> Download:
    """A folder for each student, or a file named after each."""
    while (inner := _unwrapped(entries, names)) is not None:
        entries = inner
    download = Download("folder")
    affix = re.compile(rf"(?i)[ _.-]*({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})[ _.-]*")
    for entry in entries:
        owner, _, name = entry.path.partition("/")
        if not name and PurePosixPath(owner).suffix.lower() in (".ipynb", ".zip"):
            name = owner
            owner = re.sub(r"(?i)^copy of| ?\(\d+\)$", "", affix.sub(" ", PurePosixPath(owner).stem).strip()).strip()
        if name and owner:
            download.add(owner, owner, File(name, entry))
        else:
            download.unplaced.append(entry.path)
    return download


def _unwrapped(entries: list[Entry], names: Collection[str]) -> list[Entry] | None:
    """The contents of a single top folder, if that holds a class and not one student's work."""
    tops = {entry.path.partition("/")[0] for entry in entries}
    if len(tops) != 1 or not all("/" in entry.path for entry in entries):
        return None
    inner = [dataclasses.replace(entry, path=entry.path.partition("/")[2]) for entry in entries]
    holders = {entry.path.partition("/")[0] for entry in inner if entry.path.lower().endswith((".ipynb", ".zip"))}
    own = any(holder.lower().startswith(tuple(name.lower() for name in names)) for holder in holders)
    return inner if len(holders) > 1 and not own else None
