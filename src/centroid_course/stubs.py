"""Two steps of `generate_assignment`: stubs that let Run All go on, and the kit beside the notebook."""

import ast
import shutil
import textwrap
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution

import centroid_kit
from centroid_course.engine.blueprint import TRUSTED
from centroid_course.engine.code import parse
from centroid_course.engine.judges import declarations
from centroid_kit.quiz import Question


class WriteStubs(ClearSolutions):  # type: ignore[misc]
    """nbgrader's stub raises, which stops Run All unless it is inside a function. Variables get `name = ...`."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        tests = {_grade_id(cell): cell.source for cell in nb.cells if is_grade(cell)}
        stubs = {}
        for index, cell in enumerate(nb.cells):
            test = tests.get(f"test_{_grade_id(cell)}", "")
            if not (is_solution(cell) and cell.cell_type == "code" and TRUSTED.search(test)):
                continue
            questions = [value for value in declarations(test).values() if isinstance(value, Question)]
            if not questions:
                stubs[index] = self._variable_stubs(cell.source)
                continue
            stubs[index] = questions[0].stub(_grade_id(cell))
            if index and nb.cells[index - 1].cell_type == "markdown":
                nb.cells[index - 1].source = f"{nb.cells[index - 1].source}\n\n{questions[0].markdown()}".rstrip()
        for index, stub in stubs.items():
            if stub is not None and self.begin_solution_delimeter in stub:
                nb.cells[index].source, stubs[index] = stub, None  # It also has a region inside a function.
        nb, resources = super().preprocess(nb, resources)
        for index, stub in stubs.items():
            if stub is not None:
                nb.cells[index].source = stub
        return nb, resources

    def _variable_stubs(self, source: str) -> str | None:
        """Replace each top-level region by a stub for the last variable that it assigns."""
        lines: list[str] = []
        region: list[str] | None = None
        for line in source.split("\n"):
            if self.begin_solution_delimeter in line and not line[0].isspace():
                region = []
            elif region is None:
                lines.append(line)
            elif self.end_solution_delimeter not in line:
                region.append(line)
            else:
                statements = parse(textwrap.dedent("\n".join(region))).statements
                targets = [s.node.targets[0] for s in statements if isinstance(s.node, ast.Assign)]
                if not targets or not isinstance(targets[-1], ast.Name):
                    return None
                lines.append(f"{targets[-1].id} = ...  # YOUR CODE HERE")
                region = None
        stub = "\n".join(lines)
        return stub if region is None and stub != source else None


def _grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


class AddKit(NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if any("centroid_kit" in cell.source for cell in nb.cells):
            folders = self.parent.parent.coursedir
            release = folders.format_path(folders.release_directory, ".", resources["nbgrader"]["assignment"])
            shutil.copytree(
                Path(centroid_kit.__file__).parent,
                Path(release, "centroid_kit"),
                ignore=shutil.ignore_patterns("__pycache__", "py.typed"),
                dirs_exist_ok=True,
            )
        return nb, resources
