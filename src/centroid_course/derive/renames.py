"""Assignments that have records but no folder in source/. They are held, as the folder may only have a new name."""

from centroid_course.derive.holds import Hold, command
from centroid_course.engine.assignment import Assignment
from centroid_course.gradebook.facts import Facts


def missing_folders(facts: Facts, folders: list[str]) -> list[str]:
    gone = (name for name in facts.first_heard_of if name and name not in folders)
    with_records = (name for name in gone if facts.attempts[name] or facts.due(name))
    return sorted(name for name in with_records if not facts.get("removed", name))


def former_name(facts: Facts, folders: list[str], assignment: Assignment) -> str | None:
    """A missing one that asked much the same, and that had all its work in before this one was first heard of."""
    for name in missing_folders(facts, folders):
        last_used = facts.last_handed_in.get(name, facts.first_heard_of[name])
        came_after_it = facts.first_heard_of.get(assignment.name, last_used + 1) > last_used
        if came_after_it and asked_much_the_same(facts, name, assignment):
            return name
    return None


def asked_much_the_same(facts: Facts, name: str, assignment: Assignment) -> bool:
    """Did any edition under that name? With none on record, it may have."""
    editions = list(facts.every("edition", name).values())
    return not editions or any(2 * len(set(asked) & set(assignment.questions)) >= len(asked) for asked in editions)


def hold_for(old: str, new: str = "NEW") -> Hold:
    renamed, removed = command("settle", new, "--renamed-from", old), command("settle", old, "--removed")
    return Hold("renamed", f"source/{old} is gone. If you renamed it, run `{renamed}`, and if not, `{removed}`")
