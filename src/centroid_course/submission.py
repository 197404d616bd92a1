"""Reading a folder of submitted/. Nothing here ever writes to one."""

import datetime
import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path

from nbgrader.utils import parse_utc

from centroid_course.course import Course
from centroid_course.errors import Ungradable
from centroid_course.prepare import fingerprint
from centroid_sandbox.limits import MB

RECEIPTS = ("timestamp.txt", "submission_secret.txt")  # nbgrader's exchange needs them to return feedback
LITTER = re.compile(r"\..*|__MACOSX|__pycache__|centroid_kit|feedback|venv|node_modules|Thumbs\.db")


@dataclass
class Submission:
    files: dict[str, bytes]
    receipts: dict[str, bytes]
    timestamp: datetime.datetime | None
    digest: str


def students(course: Course, assignment: str) -> list[str]:
    before, _, after = str(course.folder("submitted", assignment, "\0")).partition("\0")
    pattern = f"{glob.escape(before)}*{glob.escape(after)}"
    found = (path[len(before) : len(path) - len(after)] for path in glob.glob(pattern) if Path(path).is_dir())  # noqa: PTH207
    return sorted(set(found) - set(course.layout.student_id_exclude.split(",")))


def read_submission(course: Course, assignment: str, student: str) -> Submission:
    """Links are passed over: one could point at source/ or at a classmate's work."""
    folder, limits = course.folder("submitted", assignment, student), course.limits
    files, room, count = {}, limits.upload_mb * MB, 0
    pending = [folder]
    try:
        while pending:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if (count := count + 1) > limits.files:
                        raise Ungradable(f"it holds more than {limits.files} files")
                    if LITTER.fullmatch(entry.name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(Path(entry))
                    elif entry.is_file(follow_symlinks=False):
                        if (room := room - entry.stat().st_size) < 0:
                            raise Ungradable(f"it is larger than the limit of {limits.upload_mb} MB")
                        files[Path(entry).relative_to(folder).as_posix()] = Path(entry).read_bytes()
    except OSError as error:
        raise Ungradable(f"its files cannot be read: {error.strerror}") from error
    receipts = {name: files.pop(name) for name in RECEIPTS if name in files}
    return Submission(files, receipts, _timestamp(receipts.get("timestamp.txt", b"")), fingerprint(files))


def _timestamp(data: bytes) -> datetime.datetime | None:
    text = data[:200].decode("utf-8-sig", errors="replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise Ungradable(f"timestamp.txt holds {text[:40]!r}, which is not a date") from None
