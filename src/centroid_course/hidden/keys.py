"""Quiz keys: what an answer earns, and what to say about it without giving the key away."""

import contextlib
import copy
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from centroid_course.errors import BrokenTest
from centroid_course.hidden.mark import Mark, Reason, no_value
from centroid_course.hidden.subject import Subject
from centroid_kit import quiz
from centroid_kit.compare import difference
from centroid_kit.quiz.lettered import Lettered
from centroid_kit.show import show
from centroid_sandbox.calls import Calls


class Key:
    """`answer` is the variable of the solution cell, so the key is written once.

    why:    the explanation, shown only by `--reveal`.
    wrong:  feedback for each wrong option or foreseen wrong answer. In a matching question the entries are
            (item, letter); in an ordering question (x, y), for putting x before y.
    hint:   the next step for any other wrong answer, such as the section to read again.
    also:   other words that count as right.
    within: how far a number may be off.
    setup:  code that runs before a completed `Blank`.
    """

    def __init__(
        self,
        question: quiz.Question,
        answer: Any,
        *,
        why: str,
        wrong: Mapping[Any, str] | None = None,
        hint: str = "Read the part of the lesson that it is about again, and work it through on paper.",
        also: Iterable[str] = (),
        within: float = 0,
        setup: str = "",
    ) -> None:
        self.question = question = _of_the_installed_kit(question)
        self.why, self.hint, self.within, self.setup = why, hint, within, textwrap.dedent(setup).strip()
        try:
            self.right = question.read(answer)
            self.accepted = [self.right, *map(question.read, also)]
            self.wrong = {question.read_claim(claim): text for claim, text in (wrong or {}).items()}
        except quiz.Unclear as problem:
            raise BrokenTest(f"the key cannot be read. {problem}") from None
        if fault := question.fault_in_key(self.right, self.wrong):
            raise BrokenTest(fault)
        if self._foreseen(self.right):
            raise BrokenTest("`wrong` has an entry for the right answer")
        if isinstance(question, quiz.Blank):
            namespace: dict[str, Any] = {}
            exec(question.program(self.setup, self.right), namespace)
            self.effect = namespace["_filled_in"]()

    def for_options(self, given: Mapping[str, str]) -> "Key":
        """This key for a hand-out whose options had other letters, or other words."""
        assert isinstance(self.question, Lettered)
        by_text = {text: letter for letter, text in given.items()}
        moved = {now: by_text[text.strip()] for now, text in self.question.options.items() if text.strip() in by_text}
        reworded = {now: now for now in self.question.options if now in given.keys() - moved.values()}
        key, letters = copy.copy(self), reworded | moved
        key.question = copy.copy(self.question)
        key.question.options = dict(given)
        try:
            key.right = _relettered(self.right, letters)
            key.accepted = [_relettered(answer, letters) for answer in self.accepted]
        except KeyError:
            raise BrokenTest("the hand-out did not offer the right option") from None
        key.wrong = {}
        for claim, sentence in self.wrong.items():
            with contextlib.suppress(KeyError):  # A sentence about one option may not fit another.
                items = {item: item for item in getattr(self.question, "items", ())}
                key.wrong[_relettered(claim, items | moved)] = sentence
        return key

    @property
    def wrong_answers(self) -> list[Any]:
        """For each sentence of `wrong`, an answer that should draw it."""
        return [self.question.answer_with(claim, self.right) for claim in self.wrong]

    @property
    def worked(self) -> str:
        """The key and its reason, in Markdown."""
        said = self.question.say(self.right)
        said = f"`{said}`" if isinstance(self.question, quiz.Blank) else said.replace("\n  ", "\n- ")
        return f"**The answer:** {said}\n\n{self.why}"

    def judge(self, subject: Subject, mark: Mark) -> None:
        question, name = self.question, mark.answer_ids[0]
        mark.kind, mark.reveal = "quiz", self.worked
        mark.award(0)
        reply = subject.read(name)
        if reply.error or reply.accident or quiz.is_blank(reply.value):
            mark.attempted, mark.reasons = False, [no_value(name)]
            return
        try:
            given = question.read(reply.value)
        except quiz.Unclear as problem:
            mark.reasons = [Reason(f"{show(reply.value)} cannot be read as an answer.", str(problem))]
            return
        share, summary = max(question.credit(given, right, self.within) for right in self.accepted)
        if isinstance(question, quiz.Blank) and not share:
            share, summary = self._run(question.program(self.setup, given), subject)
        mark.award(share)
        mark.work, mark.work_is_code = question.say(given).strip("\n"), False
        if share < 1:
            self._explain(given, summary, mark)

    def _run(self, program: str, subject: Subject) -> tuple[float, str]:
        subject.run("<blank>", program)
        [reply] = subject.call("_filled_in", Calls(((), {})))
        if reply.error:
            return 0, f"That line raises {reply.error.kind}."
        if reply.accident or difference(reply.value, self.effect):
            return 0, "That line computes something else."
        return 1, ""

    def _explain(self, given: Any, summary: str, mark: Mark) -> None:
        question, right = self.question, self.question.claims(self.right)
        mark.wrong_picks = [question.say_claim(claim) for claim in question.claims(given) if claim not in right]
        foreseen = self._foreseen(given)
        later = question.gives_the_key_away(given, foreseen)
        mark.reveal += "".join(f"\n\n{question.say_claim(claim)}: {self.wrong[claim]}" for claim in later)
        mark.reasons = [Reason("", self.wrong[c], question.say_claim(c)) for c in foreseen if c not in later]
        if not mark.reasons:
            mark.reasons = [Reason("", f"{summary or 'That is not the answer.'} {self.hint}")]
        elif summary:
            mark.reasons.insert(0, Reason("", summary))

    def _foreseen(self, given: Any) -> list[Any]:
        """The entries of `wrong` that this answer makes."""
        made = self.question.claims(given)
        return [claim for claim in self.wrong if any(self.question.same(one, claim, self.within) for one in made)]


def _relettered(answer: Any, letters: Mapping[str, str]) -> Any:
    if isinstance(answer, str):
        return letters[answer]
    if isinstance(answer, dict):
        return {item: letters[letter] for item, letter in answer.items()}
    return type(answer)(letters[letter] for letter in answer)


def _of_the_installed_kit(question: Any) -> quiz.Question:
    """In an author's Run All, the question may come from the assignment's own copy of the kit."""
    if isinstance(question, quiz.Question):
        return question
    return quiz.of_kind(type(question).__name__, vars(question))
