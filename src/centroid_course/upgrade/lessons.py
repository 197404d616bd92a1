"""In 0.1.0 the lessons' references and plots were in the packages. An assignment gets its own copy of them."""

import importlib.resources
import re
import zipfile

from centroid_course.course import OLD_IMPORT, Course, stored_format
from centroid_course.files import walk, write_whole
from centroid_course.installed import KIT

CONTENT = importlib.resources.files("centroid_course.upgrade") / "content-0.1.0.zip"


def carry_content_over(course: Course, name: str) -> str:
    """Files come first and the notebooks' imports last, so a notebook never names a file that is not there yet."""
    folder = course.folder("source", name)
    texts = {path: path.read_bytes() for path in walk(folder) if path.suffix in (".ipynb", ".py") and path.is_file()}
    everything = b"\n".join(texts.values())
    uses_topics = OLD_IMPORT.search(everything)
    wanted = []
    if KIT.encode() in everything and (uses_topics or stored_format(course.root) == 1):
        wanted.append(f"{KIT}/")  # all of it: a hand-out had all of it, for students' own cells to import
    if uses_topics:
        topics = set(re.findall(r"centroid_course\.topics(\.\w+)?", everything.decode(errors="replace"))) or {""}
        wanted += ["private/topics/__init__.py", *(f"private/topics{topic.replace('.', '/')}/" for topic in topics)]
    with CONTENT.open("rb") as file, zipfile.ZipFile(file) as content:
        for member in content.namelist():
            if member.startswith(tuple(wanted)) and not (folder / member).exists():
                write_whole(folder / member, content.read(member))
    for path, text in texts.items():
        write_whole(path.resolve(), OLD_IMPORT.sub(b"private", text))
    given = sorted({prefix.partition("/")[0] + "/" for prefix in wanted})
    return f"{name}: now has its own {' and '.join(given)}, as in 0.1.0." if given else ""
