"""Quiz questions: what form an answer takes, and how it is read. Nothing here knows what is right."""

import ast
import math
import numbers
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from centroid_kit.checks import failed, not_attempted, passed
from centroid_kit.compare import show

LONGEST = 2000


class Unclear(Exception):
    """The answer cannot be read. The text says what form it should take."""


def plain(text: str) -> str:
    """Drop what does not change a text's meaning: case, spacing, quotes and the punctuation around it."""
    text = re.sub(r"[`*\"'‘’“”]", "", unicodedata.normalize("NFKC", text)).casefold()
    return " ".join(text.split()).strip(" .,;:!?()[]{}")


def is_blank(answer: Any) -> bool:
    if isinstance(answer, Mapping):
        return all(is_blank(value) for value in answer.values())
    if isinstance(answer, list | tuple | Set):
        return all(is_blank(item) for item in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(" .?_\t\n"))


class Question(ABC):
    form: str

    def __init__(self, **options: str) -> None:
        self.options = options

    @abstractmethod
    def parse(self, answer: Any) -> Any:
        """The answer in one standard form, or Unclear."""

    def say(self, understood: Any) -> str:
        return show(understood, 8)

    def read(self, answer: Any) -> Any:
        if isinstance(answer, np.ndarray | np.generic):
            answer = answer.tolist()
        if isinstance(answer, str | list | tuple | Set | Mapping) and len(answer) > LONGEST:
            raise self.unclear()
        return self.parse(answer)

    def check(self, answer: Any) -> None:
        """Repeat what was understood, without saying whether it is right."""
        if is_blank(answer):
            return not_attempted()
        try:
            understood = self.read(answer)
        except Unclear as problem:
            return failed(f"{show(answer)} cannot be read as an answer.", str(problem))
        if isinstance(understood, dict) and None in understood.values():
            return failed("Part of your answer is missing or cannot be read:", self.say(understood))
        return passed(f"Your answer, to be marked after you hand in: {self.say(understood)}")

    def stub(self, name: str) -> str:
        return f"{name} = ...  # YOUR ANSWER HERE: {self.form}"

    def markdown(self) -> str:
        """The part of the question that `release` writes under its text."""
        return "\n".join(f"- **{letter})** {text}" for letter, text in self.options.items())

    def unclear(self) -> Unclear:
        return Unclear(f"Give {self.form}.")

    def letter(self, answer: Any) -> str | None:
        """The option meant by "d", " D) ", its text, or its letter and text together."""
        if isinstance(answer, list | tuple | Set) and len(answer) == 1:
            [answer] = answer
        if not isinstance(answer, str | int | float):
            return None
        said = plain(str(answer))
        if (letter := said.removeprefix("option ").strip("()")) in self.options:
            return letter
        for letter, text in self.options.items():
            if re.fullmatch(rf"({letter}[).:] ?)?{re.escape(plain(text))}", said):
                return letter
        return None

    def letters(self, answer: Any) -> list[str]:
        """The options meant by ["a", "c"], "a, c", "a and c" or "ac"."""
        if isinstance(answer, list | tuple) and len(answer) == 1:
            [answer] = answer
        if isinstance(answer, str) and not self.letter(answer):
            answer = list(re.sub(r"\b(and|then)\b|[\W_]", "", plain(answer)))
        items = answer if isinstance(answer, list | tuple | Set) else [answer]
        found = [self.letter(item) for item in items]
        if not found or None in found:
            raise self.unclear()
        return [letter for letter in found if letter]

    def option(self, letter: str) -> str:
        return f"{letter}) {self.options[letter]}"


class Choice(Question):
    form = "one letter, in quotes"

    def parse(self, answer: Any) -> str:
        if letter := self.letter(answer):
            return letter
        raise Unclear(f"Give one of the letters {', '.join(self.options)}, in quotes.")

    def say(self, understood: str) -> str:
        return self.option(understood)


class Select(Question):
    form = 'a list of letters, in the form ["x", "y"]'

    def parse(self, answer: Any) -> list[str]:
        return sorted(set(self.letters(answer)))

    def say(self, understood: list[str]) -> str:
        return "".join(f"\n  {self.option(letter)}" for letter in understood)


class Ordering(Select):
    form = 'all the letters in order, in the form ["x", "y", "z"]'

    def parse(self, answer: Any) -> list[str]:
        if isinstance(answer, Set) or sorted(order := self.letters(answer)) != sorted(self.options):
            raise Unclear(f"Give a list that has each of {', '.join(self.options)} exactly once.")
        return order


class Matching(Question):
    form = "one letter, in quotes, for each item"

    def __init__(self, items: Sequence[str], **options: str) -> None:
        super().__init__(**options)
        self.items = list(items)

    def parse(self, answer: Any) -> dict[str, str | None]:
        if isinstance(answer, str):
            answer = self.letters(re.sub(r"\d", "", answer))
        if isinstance(answer, list | tuple) and all(isinstance(p, list | tuple) and len(p) == 2 for p in answer):
            answer = {str(item): letter for item, letter in answer}
        if isinstance(answer, list | tuple) and len(answer) == len(self.items):
            answer = dict(zip(self.items, answer, strict=True))
        if not isinstance(answer, Mapping):
            raise self.unclear()
        given = {plain(str(item)): letter for item, letter in answer.items()}
        return {
            item: self.letter(given.get(plain(item), given.get(str(number))))
            for number, item in enumerate(self.items, 1)
        }

    def say(self, understood: dict[str, str | None]) -> str:
        pairs = ((item, self.option(letter) if letter else "no answer") for item, letter in understood.items())
        return "".join(f"\n  {item} → {meaning}" for item, meaning in pairs)

    def stub(self, name: str) -> str:
        rows = "".join(f'    "{item}": ...,\n' for item in self.items)
        return f"{name} = {{  # YOUR ANSWER HERE: {self.form}\n{rows}}}"


class Word(Question):
    form = "a word or short phrase, in quotes"

    def parse(self, answer: Any) -> str:
        if not isinstance(answer, str):
            raise self.unclear()
        return re.sub(r"^(the|an?) ", "", re.sub(r"[-_ ]+", " ", plain(answer)))


class Number(Question):
    form = "a number"

    def parse(self, answer: Any) -> float:
        try:
            if isinstance(answer, str):
                text = re.sub(r"\s", "", answer).replace("−", "-")
                if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
                    raise Unclear("That comma could mark decimals or thousands. Use a point, or no comma.")
                top, _, bottom = text.removesuffix("%").replace(",", ".").partition("/")
                answer = float(top) / float(bottom or 1) / (100 if text.endswith("%") else 1)
            if isinstance(answer, numbers.Real) and not isinstance(answer, bool) and math.isfinite(answer):
                return float(answer)
        except (ValueError, ArithmeticError):
            pass
        raise self.unclear()

    def say(self, understood: float) -> str:
        return f"{understood:.8g}"


class Blank(Question):
    """A line of code with `____` in it. The grader runs the completed line."""

    form = "the code that goes in the blank, in quotes"

    def __init__(self, line: str) -> None:
        super().__init__()
        self.line = line

    def parse(self, answer: Any) -> str:
        if not isinstance(answer, str):
            raise self.unclear()
        before, _, after = self.line.partition("____")
        text = answer.strip().strip("`").removesuffix("()" if after.startswith("(") else "")
        # People also copy some of the line around the blank, from ".name" up to all of it.
        starts = [0, *(match.start() for match in re.finditer(r"(?<!\w)\S|\W", before)), len(before)]
        head = next(before[:start] for start in starts if text.startswith(before[start:]))
        lines = [head + text + after, head + text, before + text + after]
        for line in reversed(lines[:2]) if after and text.endswith(after) else (lines[0], lines[2]):
            try:
                if len(ast.parse(line).body) == 1 and "\n" not in line:
                    return line
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
        raise Unclear(f"With that in the blank, `{lines[2][:200]}` is not one line of valid Python.")

    def say(self, understood: str) -> str:
        return understood

    def markdown(self) -> str:
        return f"```python\n{self.line}\n```"
