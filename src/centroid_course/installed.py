"""Where this package and its notebooks are, and which version of its code this is."""

import functools
from pathlib import Path

from centroid_course.files import fingerprint

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks inside the package. A checkout has them at its top.
STARTER = PACKAGE / "starter" if (PACKAGE / "starter").is_dir() else PACKAGE.parents[1]


def source_files() -> dict[str, bytes]:
    """The code of all three packages."""
    packages = (PACKAGE.parent / name for name in ("centroid_course", "centroid_kit", "centroid_sandbox"))
    paths = sorted(path for package in packages for path in package.rglob("*.py") if path.parent != STARTER)
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes().replace(b"\r\n", b"\n") for path in paths}


@functools.cache
def grader_digest() -> str:
    """References and inputs are library code, so a change to the library is a change to the tests."""
    return fingerprint(source_files())
