"""Whatever bytes reach the notebook reader, there is a result or a clear refusal."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centroid_course.engine.reading.intake import find_notebooks
from centroid_course.engine.reading.plan import as_written
from centroid_course.engine.reading.restored import restored
from centroid_course.errors import Ungradable
from support.arbitrary_input import documents, mutated, raw
from support.courses import hand_in, scores
from support.notebooks import Notebook, new_cell
from support.processes import run, with_little_memory


def read(assignment, content):
    try:
        [paper] = find_notebooks(assignment, {"centroids.ipynb": content})
    except Ungradable as refusal:
        assert str(refusal).startswith("centroids.ipynb ")
    else:
        originals = list(assignment.notebooks[0].cells)
        assert [step.original for step in restored(paper.match).steps if step.original] == originals
        assert (
            sorted((step.original for step in as_written(paper.match).steps if step.original), key=originals.index)
            == originals
        )


@settings(max_examples=150)
@given(content=raw)
def test_reader_on_any_bytes(first, content):
    read(first, content)


@settings(max_examples=100)
@given(data=st.data(), junk=documents, key=st.sampled_from(["source", "metadata", "id", "cell_type", "attachments"]))
def test_reader_on_a_corrupted_notebook(first, data, junk, key):
    notebook = Notebook(first)
    read(first, mutated(data, bytes(notebook)))
    notebook.cell("centroid")[key] = junk
    notebook.cells.append(junk)
    read(first, bytes(notebook))


@pytest.mark.slow
def test_oversized_and_nested_files_are_refused_under_a_memory_cap(course, first):
    def cells(*sources):
        return json.dumps({"cells": list(map(new_cell, sources))}).encode()

    refused = {
        "deep": (b'{"cells":' + b"[" * 2_000_000, "nested too deeply"),
        "wide": (b'{"cells":[' + b"[]," * 30_000_000 + b"[]]}", "more than 3,000,000 values"),
        "cells": (cells(*["1"] * 5000), "more than 3,000 cells"),
        "code": (cells("x = 1\n" * 200_000), "characters of code"),
        "sparse": (b"", "larger than the limit of 100 MB"),
    }
    for student, (content, _) in refused.items():
        hand_in(course, student, {"centroids.ipynb": content})
    with (course.folder("submitted", first.name, "sparse") / "centroids.ipynb").open("wb") as file:
        file.truncate(20 << 30)
    hand_in(course, "deep-code", Notebook(first).add("(" * 50_000).add("1" + "+1" * 100_000).add("-" * 100_000 + "1"))

    output = run("centroid", "grade", "--jobs", "1", cwd=course.root, status=1, before=with_little_memory)
    assert not [
        student
        for student, (_, cause) in refused.items()
        if cause not in output.partition(f"  {student}, ")[2].partition("\n")[0]
    ]
    assert {student: sum(cells.values()) for student, cells in scores(course).items()} == {"deep-code": 32}
