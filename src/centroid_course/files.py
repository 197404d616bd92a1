"""Writing a file so that a killed run leaves the old one or the new one, never half of either."""

from collections.abc import Mapping
from pathlib import Path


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
