"""Whose file is whose, in a download from Canvas, Moodle or Blackboard, or in a plain folder."""

import dataclasses
import datetime
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from centroid_course.errors import CourseError
from centroid_course.lms.archive import Entry

# The folder of the students who are in no group has no id.
MOODLE = re.compile(
    r"(?:.*?/)??(?P<prefix>(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+)(?:_/|_|/)(?P<file>.+)"
)
BLACKBOARD = re.compile(r"(?P<head>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
CANVAS_END = r"_(?:(?P<attempt>\d{1,18})_(?P<file>.+)|(?P<entry>text|link)\.html)"
CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+){CANVAS_END}")
CANVAS_NAME = r"[a-z0-9_\x80-\U0010ffff]*?"  # in lower case; Ruby's word characters take in combining marks
# A name may itself end in an underscore and a number, so there are two ways to read a file's name.
CANVAS = [
    re.compile(rf"(?P<name>{name})_(?P<late>LATE_|late_)?(?P<id>\d+){CANVAS_END}")
    for name in (CANVAS_NAME, rf"{CANVAS_NAME}_\d+")
]
# Signs that a system wrote a name, and that it holds more than who the student is.
NOT_A_PERSON = re.compile(
    r"(?i) - |[()\[\]]|\d{4}-\d\d-\d\d|\d{8}[_T-]\d{4}|^submissions?[ _-]\d|\d{5}[ _-]\d|\d[ _-]\d{5}|(\w+[ _]){6}"
)
UUID = re.compile(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class File:
    name: str
    entry: Entry
    rank: int  # Canvas numbers its uploads. Elsewhere this is the file's date.
    upload: str = ""  # what the LMS wants a feedback file to be called, or to start with
    late: bool = False
    handed_in: datetime.datetime | None = None  # by the LMS's clock


@dataclass(eq=False)
class Sender:
    lms_id: str
    name: str
    files: list[File] = field(default_factory=list)


@dataclass
class Download:
    lms: Literal["canvas", "moodle", "blackboard", "folder"]
    senders: dict[str, Sender] = field(default_factory=dict)
    unplaced: list[str] = field(default_factory=list)

    def add(self, lms_id: str, name: str, file: File) -> None:
        self.senders.setdefault(lms_id, Sender(lms_id, name)).files.append(file)


def sort_download(entries: list[Entry], names: Collection[str], known: Collection[str]) -> Download:
    """`names` are those of the assignment and its notebooks. `known` has ids, logins and names, in lower case."""
    for layout in (_moodle(entries), _blackboard(entries, known)):
        if layout.senders:
            return layout
    canvas = _canvas(entries, known)
    if canvas.senders and len(canvas.unplaced) < len(entries) * 0.75:
        return canvas
    return _folder(entries, names, known)


def _moodle(entries: list[Entry]) -> Download:
    download = Download("moodle")
    for entry in entries:
        if match := MOODLE.fullmatch(entry.path):
            file = File(match["file"], entry, entry.saved, f"{match['prefix']}_")
            download.add(match["id"] or match["name"], match["name"], file)
        else:
            download.unplaced.append(entry.path)
    return download


def _blackboard(entries: list[Entry], known: Collection[str]) -> Download:
    matches = {entry: BLACKBOARD.fullmatch(PurePosixPath(entry.path).name) for entry in entries}
    download = Download("blackboard", unplaced=[entry.path for entry, match in matches.items() if not match])
    found = {entry: match for entry, match in matches.items() if match}
    title = _blackboard_title(found, known) if found else ""
    for entry, match in found.items():
        try:
            time = datetime.datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            download.unplaced.append(entry.path)
            continue
        login = match["head"].removeprefix(title)
        download.add(login, login, File(match["file"] or "blackboard.txt", entry, entry.saved, handed_in=time))
    return download


def _blackboard_title(found: dict[Entry, re.Match[str]], known: Collection[str]) -> str:
    """Each name starts with TITLE_LOGIN, and either may hold underscores. Returns the title with its last one."""
    heads = sorted({match["head"] for match in found.values()})
    shared = os.path.commonprefix(heads)  # noqa: RUF071
    titles = [shared[: end.end()] for end in re.finditer("_", shared) if shared[: end.end()] not in heads]
    if not titles:
        raise CourseError("These look like Blackboard's files, but of several assignments. Collect one at a time.")
    receipt = next((entry.read() for entry, match in found.items() if not match["file"] and entry.size < 1e6), b"")
    stated = {login.casefold() for login in re.findall(r"Name:.*\((.+)\)", receipt.decode(errors="replace")[:500])}

    def evidence(title: str) -> tuple[int, int, int]:
        logins = [head.removeprefix(title).casefold() for head in heads]
        return sum(login in stated for login in logins), sum(login in known for login in logins), len(title)

    return max(titles, key=evidence)


def _canvas(entries: list[Entry], known: Collection[str]) -> Download:
    download, folders = Download("canvas"), set()
    for entry in entries:
        name = PurePosixPath(entry.path).name
        readings = [match for pattern in (CANVAS_ANONYMOUS, *CANVAS) if (match := pattern.fullmatch(name))]
        if not readings:
            download.unplaced.append(entry.path)
            continue
        match = next((match for match in readings if match["id"] in known), readings[0])
        file, upload = match["file"] or f"{match['entry']}.html", name if match["file"] else ""
        download.add(
            match["id"], match["name"], File(file, entry, int(match["attempt"] or 0), upload, bool(match["late"]))
        )
        folders.add(PurePosixPath(entry.path).parent)
        # Canvas puts all files side by side, and gives an id one name. Otherwise the numbers are something else,
        # as in ada/hw_1_2_final.ipynb or ada_2026_10_work.ipynb.
        if len(folders) > 1 or download.senders[match["id"]].name != match["name"]:
            return Download("canvas")
    return download


def _folder(entries: list[Entry], names: Collection[str], known: Collection[str]) -> Download:
    """A folder for each student, or a file named after each."""
    while (inner := _unwrapped(entries, names, known)) is not None:
        entries = inner
    download, strange = Download("folder"), set()
    affix = re.compile(rf"(?i)[ _.-]*({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})[ _.-]*")
    for entry in entries:
        owner, _, name = entry.path.partition("/")
        if not name and PurePosixPath(owner).suffix.lower() in (".ipynb", ".zip"):
            name = owner
            owner = re.sub(r"(?i)^copy of| ?\(\d+\)$", "", affix.sub(" ", PurePosixPath(owner).stem).strip()).strip()
        is_strange = owner.casefold() not in known and NOT_A_PERSON.search(owner) and not UUID.fullmatch(owner)
        if name and owner and not is_strange:
            download.add(owner, owner, File(name, entry, entry.saved))
        else:
            download.unplaced.append(entry.path)
            strange |= {owner} if name and is_strange else set()
    if len(strange) > len(download.senders):
        raise CourseError(
            f"Names such as {min(strange)[:80]!r} are in no layout that is known: Canvas, Moodle, Blackboard, "
            "or a folder or notebook named by each student's login. Rename them."
        )
    return download


def _unwrapped(entries: list[Entry], names: Collection[str], known: Collection[str]) -> list[Entry] | None:
    """The contents of a single top folder, if that holds a class and not one student's work."""
    tops = {entry.path.partition("/")[0] for entry in entries}
    if len(tops) != 1 or min(tops).casefold() in known or not all("/" in entry.path for entry in entries):
        return None
    inner = [dataclasses.replace(entry, path=entry.path.partition("/")[2]) for entry in entries]
    holders = {entry.path.partition("/")[0] for entry in inner if entry.path.lower().endswith((".ipynb", ".zip"))}
    own = any(holder.lower().startswith(tuple(name.lower() for name in names)) for holder in holders)
    return inner if len(holders) > 1 and not own else None
