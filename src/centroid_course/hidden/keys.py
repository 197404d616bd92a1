"""Quiz keys: how much credit an answer earns, and what to say about it without giving the key away."""

import itertools
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from centroid_course.errors import BrokenTest
from centroid_course.hidden.exam import Finding, no_value
from centroid_course.hidden.subject import Subject
from centroid_course.hidden.verdict import Verdict
from centroid_kit import quiz
from centroid_kit.compare import difference, show
from centroid_sandbox.replies import Calls


class Key:
    """`answer` is the variable of the solution cell, so the key is written once.

    why:    the explanation, shown only by `--reveal`.
    wrong:  feedback for each wrong option or foreseen wrong answer. In a matching question the entries are
            (item, letter); in an ordering question (x, y), for putting x before y.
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
        also: Iterable[str] = (),
        within: float = 0,
        setup: str = "",
    ) -> None:
        self.question, self.why, self.within = question, why, within
        self.setup = textwrap.dedent(setup).strip()
        try:
            self.right = question.read(answer)
            self.accepted = [self.right, *map(question.read, also)]
            free_form = isinstance(question, quiz.Word | quiz.Number | quiz.Blank)
            self.wrong = {question.read(k) if free_form else k: text for k, text in (wrong or {}).items()}
        except quiz.Unclear as problem:
            raise BrokenTest(f"the key cannot be read. {problem}") from None
        self._check_feedback()
        if isinstance(question, quiz.Blank):
            namespace: dict[str, Any] = {}
            exec(self._program(self.right), namespace)
            self.effect = namespace["_filled_in"]()

    def _check_feedback(self) -> None:
        question = self.question
        if type(question) in (quiz.Choice, quiz.Select):
            others = sorted(set(question.options) - set(self.right if isinstance(self.right, list) else [self.right]))
            if not others or sorted(self.wrong) != others:
                raise BrokenTest(f"`wrong` needs a sentence for each wrong option and no other: {others}")
        elif isinstance(question, quiz.Matching) and None in self.right.values():
            raise BrokenTest("the key leaves an item unmatched")
        elif self._slips(self.right):
            raise BrokenTest("`wrong` has an entry for the right answer")

    def judge(self, subject: Subject, name: str) -> Verdict:
        question, outcome = self.question, subject.read(name)
        reveal = f"The answer: {question.say(self.right)}\n\n{self.why}"
        if outcome.error or outcome.accident or quiz.is_blank(outcome.value):
            return Verdict(0, attempted=False, findings=[no_value(name)], reveal=reveal)
        try:
            given = question.read(outcome.value)
        except quiz.Unclear as problem:
            finding = Finding("result", f"{show(outcome.value)} cannot be read as an answer.", str(problem))
            return Verdict(0, findings=[finding], reveal=reveal)
        share, summary = self._share(given)
        if isinstance(question, quiz.Blank) and not share:
            subject.run("<blank>", self._program(given))
            [done] = subject.call("_filled_in", Calls(((), {})))
            share = float(not (done.error or done.accident) and difference(done.value, self.effect) is None)
            summary = f"That line raises {done.error.kind}." if done.error else "That line computes something else."
        verdict = Verdict(share, answer=question.say(given), reveal=reveal)
        if share < 1:
            right = self._parts(self.right)
            wrong = [part for part in self._parts(given) if part not in right]
            verdict.wrong_picks = [self._title(part) for part in wrong if not isinstance(part, tuple) or part[1]]
            slips = [Finding("slip", "", self.wrong[slip], self._title(slip)) for slip in self._slips(given)]
            verdict.findings = [Finding("result", "", summary), *slips] if summary or not slips else slips
        return verdict

    def _share(self, given: Any) -> tuple[float, str]:
        question, right = self.question, self.right
        if isinstance(question, quiz.Ordering):
            pairs = list(itertools.combinations(given, 2))
            good = sum(right.index(first) < right.index(second) for first, second in pairs)
            # A random order has half of its pairs right, so credit starts above that.
            return max(0, 2 * good / len(pairs) - 1), f"{good} of the {len(pairs)} pairs are in the right order."
        if isinstance(question, quiz.Select):
            good, bad = len(set(given) & set(right)), len(set(given) - set(right))
            share = good / len(right) - bad / (len(question.options) - len(right))
            return max(0, share), "At least one true statement is missing." if good < len(right) else ""
        if isinstance(question, quiz.Matching):
            if len(set(given.values())) == 1 < len(set(right.values())):
                return 0, "The same letter for every item earns nothing."
            good = sum(given[item] == letter for item, letter in right.items())
            return good / len(right), f"{good} of the {len(right)} matches are right."
        right_enough = any(self._same(given, accepted) for accepted in self.accepted)
        return float(right_enough), "" if self._slips(given) else "That is not the answer."

    def _same(self, given: Any, other: Any) -> bool:
        if isinstance(given, float):
            return bool(abs(given - other) <= self.within + 1e-9 * max(1, abs(other)))
        if isinstance(self.question, quiz.Word):
            return bool(given.replace(" ", "").removesuffix("s") == other.replace(" ", "").removesuffix("s"))
        return bool(given == other)

    def _parts(self, given: Any) -> list[Any]:
        """The separate claims that an answer makes."""
        if isinstance(self.question, quiz.Ordering):
            return list(itertools.combinations(given, 2))
        return list(given.items()) if isinstance(given, dict) else given if isinstance(given, list) else [given]

    def _slips(self, given: Any) -> list[Any]:
        return [slip for slip in self.wrong if any(self._same(part, slip) for part in self._parts(given))]

    def _title(self, slip: Any) -> str:
        question = self.question
        if isinstance(question, quiz.Ordering):
            return f"“{question.options[slip[0]]}” before “{question.options[slip[1]]}”"
        if isinstance(question, quiz.Matching):
            return f"{slip[0]} → {question.option(slip[1])}"
        return question.option(slip) if question.options else f"answered {question.say(slip)}"

    def _program(self, line: str) -> str:
        """A function that runs the completed line and returns what the line assigns, or its value."""
        assert isinstance(self.question, quiz.Blank)
        target, assigns, _ = self.question.line.partition(" = ")
        body = [self.setup, line, f"return {target}"] if assigns else [self.setup, f"return {line}"]
        return "def _filled_in():\n" + textwrap.indent("\n".join(body), "    ")
