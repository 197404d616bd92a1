"""Reading a student's folder, and writing files so that a killed run never leaves half of one."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from centroid_course.errors import Ungradable
from centroid_sandbox.limits import MB, Limits

LITTER = re.compile(r"\..*|__MACOSX|__pycache__|centroid_kit|feedback|venv|node_modules|Thumbs\.db|desktop\.ini")


def read_folder(folder: Path, limits: Limits) -> dict[str, bytes]:
    """Links are passed over: one could point at source/ or at a classmate's work."""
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
    return files


def fingerprint(files: dict[str, bytes]) -> str:
    parts = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def write_whole(path: Path, data: bytes) -> None:
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(".partial")
    partial.write_bytes(data)
    if path.exists():
        path.chmod(0o644)  # nbgrader leaves its files read-only, and Windows will not replace those.
    partial.replace(path)


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        write_whole(folder / name, data)
