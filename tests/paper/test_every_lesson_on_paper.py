import itertools
import os
import re
from collections import Counter

import numpy as np
import pytest

from centroid_course.authoring.prepare import prepare
from centroid_course.authoring.simulate import simulate
from support.courses import ASSIGNMENTS, centroid, hand_in, new_course
from support.papers import assert_each_fits_one_page, assert_the_code_gives_the_key, key_in

pytestmark = pytest.mark.slow

STUDENTS = int(os.environ.get("PAPERS", 40))
LARGE_CLASSES = {"03_kmeans": 200}


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def bracketed(text):
    return [np.array(numbers(part)) for part in re.findall(r"\[(.*?)\]", text)]


# Each lesson's third question, worked out again from the numbers as the page prints them.


def shape(text):
    first, second = (np.zeros(numbers(part)) for part in re.findall(r"shape (\(.*?\))", text))
    return [eval(text.partition("result = ")[2], {"A": first, "B": second}).shape]


def new_age(text):
    people, age, newcomer = numbers(text)
    return [(people * age + newcomer) / (people + 1)]


def equal_unit(text):
    age, income, age_a, _, age_b, income_b = numbers(text)
    return [(income_b - income) / ((age_a - age) ** 2 - (age_b - age) ** 2) ** 0.5]


def silhouette(text):
    example, clusters = numbers(text)[-1], bracketed(text)
    [own] = [np.abs(cluster - example).sum() / (len(cluster) - 1) for cluster in clusters if example in cluster]
    other = min(np.abs(cluster - example).mean() for cluster in clusters if example not in cluster)
    return [(other - own) / max(own, other)]


def dessert(text):
    _, *past, new = (line.split()[1:] for line in text.splitlines())
    distances = [sum(ours != theirs for ours, theirs in zip(new[:-1], row, strict=False)) for row in past]
    return [distances, Counter(past[row][-1] for row in np.argsort(distances)[:3]).most_common(1)[0][0]]


def one_round(text):
    houses, start = bracketed(text)
    clusters = [houses[np.abs(houses[:, None] - start).argmin(axis=1) == side] for side in (0, 1)]
    by_total = [min(cluster, key=lambda house: np.abs(cluster - house).sum()) for cluster in clusters]
    return [by_total, [cluster[np.abs(cluster - cluster.mean()).argmin()] for cluster in clusters]]


def rand_index(text):
    _, classes, clusters = (line.split()[1:] for line in text.splitlines())
    pairs = [(classes[i] == classes[j], clusters[i] == clusters[j]) for i, j in itertools.combinations(range(6), 2)]
    return [pairs.count((True, True)), np.mean([first == second for first, second in pairs])]


def one_probe(text):
    _, words, (*centres, query) = (np.array(numbers(line)) for line in text.splitlines())
    cells, order = np.abs(words[:, None] - centres).argmin(axis=1), np.abs(words - query).argsort()
    found = [row for row in order if cells[row] == np.abs(np.array(centres) - query).argmin()][:3]
    return [found, len(set(found) & set(order[:3])) / 3]


THIRD = [shape, new_age, equal_unit, silhouette, dessert, one_round, rand_index, None, one_probe]


@pytest.mark.parametrize(("name", "work_out"), list(zip(ASSIGNMENTS, THIRD, strict=True)), ids=ASSIGNMENTS)
def test_a_whole_class(tmp_path, page, name, work_out):
    students = LARGE_CLASSES.get(name, STUDENTS)
    course, out = new_course(tmp_path / "course"), tmp_path / "papers"
    assignment = prepare(course, name)
    [notebook] = assignment.notebooks
    for number in range(students):
        work = simulate(assignment, notebook, f"s{number:03}", skill=number % 20 / 19)
        hand_in(course, f"s{number:03}", {f"{notebook.name}.ipynb": work}, name)
    said = centroid("paper", name, "--out", out, cwd=course.root)
    assert int(re.search(rf"{students} papers, (\d+) of them on the student's own code", said)[1]) >= 0.7 * students
    key = key_in(out)
    assert_the_code_gives_the_key(key)
    assert_each_fits_one_page(page, out, students)
    calls = [paper["1"]["call"] for paper in key.values()]
    printed = page.locator("h2 + pre:not(.box)").all_text_contents()
    assert [re.sub(r"\s|\w+=", "", call) for call in printed] == [re.sub(r"\s|\w+=", "", call) for call in calls]
    assert all(one != other for one, other in itertools.pairwise(calls))
    assert len(set(calls)) > students / 3
    boxes = page.locator(".box").all_text_contents()
    assert len(boxes) == (students if work_out else 0)
    for box, paper in zip(boxes, key.values(), strict=False):
        keys = [eval(row["answer"]) for question, row in paper.items() if question.startswith("3")]
        for worked, given in zip(work_out(box), keys, strict=True):
            assert worked == (given if isinstance(given, str) else pytest.approx(given)), box
