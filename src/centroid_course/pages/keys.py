"""Telling the instructor whose feedback shows the keys, and whose time is still running."""

from centroid_course.derive.holds import command
from centroid_course.derive.standings import Standings
from centroid_course.times import write_moment

MOST_NAMES = 10


def who_sees_the_keys(standings: Standings) -> list[str]:
    """No sentence, unless they have been asked for."""
    if not any(standings.facts.every("revealed", standings.name).values()):
        return []
    asked_for = [student for student in standings.everyone() if standings.keys_were_asked_for(student)]
    seeing = [student for student in asked_for if standings.sees_the_keys(student)]
    is_for_all = len(seeing) == len(standings.everyone()) and standings.facts.get("revealed", standings.name)
    sentences = []
    if seeing or (is_for_all and not standings.can_hand_in_until("")):
        if is_for_all:
            whom = ""
        elif len(seeing) > MOST_NAMES:
            whom = f" to {len(seeing)} of the {len(standings.everyone())} students"
        else:
            whom = f" to {names(seeing)}"
        until = command("grade", standings.name, "--no-reveal")
        sentences.append(f"Feedback shows the keys and explanations{whom}, until `{until}`.")
    if running := whose_time_is_running(standings, asked_for):
        sentences.append(f"Keys are kept from those who can still hand in: {running}.")
    return sentences


def whose_time_is_running(standings: Standings, students: list[str]) -> str:
    zone, found = standings.course.zone, []
    if classes := standings.can_hand_in_until(""):
        found.append(f"the whole class, until {write_moment(classes, zone)}")
    for student in students:
        if (own := standings.can_hand_in_until(student)) and own != classes:
            found.append(f"{student}, until {write_moment(own, zone)}")
    return "; ".join(found)


def names(students: list[str]) -> str:
    more = f" and {len(students) - MOST_NAMES} more" if len(students) > MOST_NAMES else ""
    return ", ".join(students[:MOST_NAMES]) + more
