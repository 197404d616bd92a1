"""Who is who: from an LMS's ids and logins to the students of the gradebook."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from centroid_course.errors import CourseError
from centroid_course.gradebook.facts import Facts

NAMELESS = ["", "", "", ""]  # the description of a student of whom only the id is known


@dataclass(eq=False)
class Person:
    """Someone as a roster, a download or the gradebook describes them."""

    lms: str = ""  # the kind of `lms_id`: login, folder, canvas, moodle/ASSIGNMENT or group/ASSIGNMENT
    lms_id: str = ""
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    logins: list[str] = field(default_factory=list)  # ids that hold across assignments

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def words(name: str) -> tuple[str, ...]:
    """A name, word for word, in any order and either case."""
    return tuple(sorted(re.findall(r"[^\s,_.-]+", unicodedata.normalize("NFC", name).casefold())))


def unique(pairs: Iterable[tuple[Hashable, str]]) -> dict[Hashable, str]:
    """The keys that lead to just one value."""
    distinct = set(pairs)
    counts = Counter(key for key, _ in distinct)
    return {key: value for key, value in distinct if counts[key] == 1 and key}


class People:
    """Someone with two accounts has two entries in `students`. `main_account` says under which they are listed."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.students: dict[str, Person] = {}
        self._aliases: dict[tuple[str, str], str] = {}
        self._ids: dict[tuple[str, str], str] = {}  # a student's id in one LMS
        self._described: set[str] = set()
        stored = [(*about.split("\n", 1), student) for about, student in facts.every("alias").items()]
        for student, (first_name, last_name, email, canvas_id) in facts.every("student").items():
            self.students[student] = Person("", "", first_name, last_name, email)
            stored += [("login", email, student), ("canvas", canvas_id, student)]
        for kind, alias, student in stored:
            if alias and student in self.students and (kind, alias) not in self._aliases:
                self._index(kind, alias, student)
        self._taken = {student.casefold() for student in self.students}

    def main_account(self, student: str) -> str:
        while other := self._facts.get("same_as", about=student):
            student = other
        return student

    def is_dropped(self, student: str) -> bool:
        return bool(self._facts.get("dropped", about=self.main_account(student)))

    def person(self, student: str) -> Person:
        """It has no name if only the id is known."""
        return self.students.get(student, Person())

    def label(self, student: str) -> str:
        name = self.person(student).name
        return f"{name} ({student})" if name else student

    def known_as(self, kind: str) -> dict[str, str]:
        return {alias: student for (other, alias), student in self._aliases.items() if other == kind}

    def named(self, said: str) -> str | None:
        """The account that the instructor means by an id or a login."""
        known = (self._aliases.get((kind, said)) for kind in ("login", "folder", "canvas"))
        return said if said in self.students else next(filter(None, known), None)

    def account(self, said: str) -> str:
        if not (account := self.named(said)):
            raise CourseError(f"There is no student {said!r} in this course. `centroid export` lists the ids.")
        return account

    def loosely_named(self, said: str) -> str | None:
        """The same, also in another case or without its @domain, where that fits just one account."""
        if account := self.named(said):
            return account
        logins = [
            *((alias, student) for (_, alias), student in self._aliases.items()),
            *((s, s) for s in self.students),
        ]
        forms = [(login.casefold(), student) for login, student in logins if not login.isdecimal()]
        return unique([*forms, *((login.partition("@")[0], student) for login, student in forms)]).get(said.casefold())

    @property
    def has_a_roster(self) -> bool:
        return any(kind == "login" for kind, _ in self._aliases)

    def match(self, persons: Sequence[Person], is_whole_class: bool) -> dict[Person, str]:
        """By id, then by login. No student is found twice, and none who has another id in the same LMS.

        Against the whole class, a login in another case is safe too, where it fits only one on each side.
        """
        found = {p: student for p in persons if (student := self._aliases.get((p.lms, p.lms_id)))}
        if len(set(found.values())) < len(found):
            twice = Counter(found.values())
            found = {person: student for person, student in found.items() if twice[student] == 1}
        self._match_logins(persons, found, str)
        if is_whole_class:
            self._match_logins(persons, found, str.casefold)
        return found

    def _match_logins(self, persons: Sequence[Person], found: dict[Person, str], form: Callable[[str], str]) -> None:
        known = [(alias, student) for (kind, alias), student in self._aliases.items() if kind in ("login", "folder")]
        known += [(student, student) for student, person in self.students.items() if not person.logins]
        owners = unique((form(login), student) for login, student in known)
        listed = Counter(login for person in persons for login in set(map(form, person.logins)))
        taken = set(found.values())
        for person in persons:
            students = [owners[x] for x in map(form, person.logins) if x in owners and listed[x] == 1]
            if person in found or not students or students[0] in taken:
                continue
            if person.lms == "folder" or self._ids.get((person.lms, students[0]), person.lms_id) == person.lms_id:
                found[person] = students[0]
                taken.add(students[0])

    def enrol(self, person: Person, student: str | None) -> str:
        """Record what is known of a student. With None, they are new, and get an id."""
        if student is None:
            student = self._id_for(person.logins[0] if person.logins else f"{person.name}_{person.lms_id}")
        known = self.students.setdefault(student, Person())
        if person.name and (person.logins or not known.name):  # A roster's spelling prevails over a file name's.
            known.first_name, known.last_name = person.first_name, person.last_name
        known.email = person.email or known.email
        canvas_id = (self._facts.get("student", about=student) or NAMELESS)[3]
        if person.lms == "canvas" and person.lms_id.isdecimal() and ("canvas", student) not in self._ids:
            canvas_id = person.lms_id
        self._facts.note("student", "", student, [known.first_name, known.last_name, known.email, canvas_id])
        self.remember(person.lms, person.lms_id, student)
        for login in person.logins if person.lms != "folder" else ():
            if ("login", login) not in self._aliases:
                self.remember("login", login, student)
        return student

    def remember(self, kind: str, alias: str, student: str) -> None:
        if alias and self._aliases.get((kind, alias)) != student:
            self.forget(kind, alias)
            self._facts.note("alias", "", f"{kind}\n{alias}", student)
            self._index(kind, alias, student)

    def forget(self, kind: str, alias: str) -> None:
        if student := self._aliases.pop((kind, alias), None):
            self._ids.pop((kind, student), None)
            self._facts.note("alias", "", f"{kind}\n{alias}", None)

    def _index(self, kind: str, alias: str, student: str) -> None:
        self._aliases[kind, alias] = student
        self._ids[kind, student] = alias
        self._described.add(student)
        if kind == "login":
            self.students[student].logins.append(alias)

    def _id_for(self, wanted: str) -> str:
        """Safe as a folder's name everywhere, and in nbgrader's patterns."""
        stem = re.sub(r"[^\w@.\u0300-\u1fff-]+", "_", wanted).strip("._-")[-60:] or "student"
        if stem in self.students and stem not in self._described:  # so far only a folder of submitted/
            return stem
        student, number = stem, 1
        while student.casefold() in self._taken:
            number += 1
            student = f"{stem}-{number}"
        self._taken.add(student.casefold())
        return student
