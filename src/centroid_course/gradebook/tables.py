"""The tables that this grader adds to nbgrader's gradebook, and short names for nbgrader's own."""

import sqlalchemy as sql
from nbgrader import api

ASSIGNMENTS, STUDENTS, CELLS = api.Assignment.__table__, api.Student.__table__, api.BaseCell.__table__
SUBMISSIONS, NOTEBOOKS = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
OURS = sql.MetaData()


def _key(column: str) -> sql.Column[str]:
    return sql.Column(column, sql.String(255), primary_key=True)


# A record is the list of facts that one command learnt, as JSON. records/facts/ has a copy of each.
RECORDS = sql.Table("centroid_record", OURS, _key("name"), sql.Column("facts", sql.LargeBinary(2**28)))
GRADINGS = sql.Table(
    "centroid_grading",
    OURS,
    _key("assignment"),
    _key("attempt"),
    sql.Column("grading", sql.LargeBinary(2**24)),  # a `Grading`, as zlib of JSON
    sql.Column("notebooks", sql.LargeBinary(2**28)),  # the same, of the autograded notebooks by name
)
# What publishing last put into nbgrader's rows, as JSON. Whatever differs from it was edited by someone else.
SHOWN = sql.Table("centroid_shown", OURS, _key("assignment"), _key("student"), sql.Column("data", sql.Text))
