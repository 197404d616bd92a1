"""The notebook that the formgrader shows. It has no hidden text, and nothing in it can run in a browser."""

import base64
import json
import re
from typing import Any

from centroid_course.engine.marking.marker import Marker
from centroid_course.engine.repair.plan import Placed
from centroid_course.engine.repair.reader import Cell
from centroid_course.hidden.mark import Mark

IMAGE_ROOM = 20 << 20
TEXT_ROOM = 1 << 20
# The formgrader renders Markdown unsanitised. A zero-width space ends each tag and odd link, and shows as nothing.
TAG = re.compile(r"<(?=[A-Za-z/!?])")
LINK = re.compile(r"\](?=[(:])(?![(:] *(https?://|attachment:|data:image/(png|jpeg);|[\w./-]+\.(png|jpe?g|gif)\)))")
FENCE_LABEL = re.compile(r"(?<=```|~~~)[^`~\n]*[\"'&][^\n]*")


def inert(markdown: str) -> str:
    return LINK.sub("]\u200b", TAG.sub("<\u200b", FENCE_LABEL.sub("", markdown)))


def write_notebook(marker: Marker) -> str:
    blueprint = marker.blueprint
    room = {"image": IMAGE_ROOM, "text": TEXT_ROOM}
    match = marker.found.match
    continued: dict[Cell | None, str] = {
        cell: slot.grade_id for slot in blueprint.by_hand for cell in match.continuation(slot)
    }
    cells = []
    for number, placed in enumerate(marker.plan.cells):
        copy: dict[str, Any] = {"cell_type": placed.kind, "metadata": {}, "source": placed.text}
        cell = dict(placed.slot.released) if placed.slot else copy
        if not placed.slot and blueprint.header["nbformat_minor"] >= 5:
            cell["id"] = f"student-cell-{number}"
        if placed.origin:
            cell["source"] = placed.text if placed.kind == "code" else inert(placed.text)
            if placed.origin.pictures and placed.kind != "code":
                cell["attachments"] = placed.origin.pictures
        if placed.kind == "code":
            cell |= {"execution_count": None, "outputs": _outputs(placed, marker, room)}
        if placed.slot and placed.slot in blueprint.by_hand:
            cell["metadata"] = {**cell["metadata"], "centroid": {"values": marker.marks[placed.slot].values}}
        if placed.origin in continued:
            cell["metadata"] = {**cell["metadata"], "centroid": {"continues": continued[placed.origin]}}
        cells.append(cell)
    # A cell on each line. With `indent`, json would fall back on its slow encoder.
    lines = ",\n".join(map(json.dumps, cells))
    return f'{{"cells": [\n{lines}\n], {json.dumps(blueprint.header)[1:]}\n'


def _outputs(cell: Placed, marker: Marker, room: dict[str, int]) -> list[dict[str, Any]]:
    if cell.slot and cell.slot.role == "test":
        return _score(marker.marks[cell.slot])
    if not (ran := marker.transcript.ran.get(cell)):
        return []
    streams = {"stdout": ran.stdout, "stderr": ran.stderr + "\n".join(marker.transcript.problems(cell))}
    outputs = []
    for name, text in streams.items():
        room["text"] -= len(text)
        if text and room["text"] > 0:
            outputs.append(_stream(name, text))
    for image in ran.images:
        room["image"] -= len(image)
        if room["image"] > 0:
            data = {"image/png": base64.b64encode(image).decode()}
            outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
    return outputs


def _score(mark: Mark) -> list[dict[str, Any]]:
    """nbgrader reads a test cell's score from its last value, so that is written here and nowhere else."""
    lines = [f"{mark.name}: {mark.score or 0:g} of {mark.points:g} points", *(f"  {text}" for text in mark.explanation)]
    score = {"text/plain": repr(float(mark.score or 0))}
    result = {"output_type": "execute_result", "data": score, "metadata": {}, "execution_count": None}
    return [_stream("stdout", "\n".join(lines) + "\n"), result]


def _stream(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text.encode(errors="replace").decode()}
