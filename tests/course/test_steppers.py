"""The steppers show the real learners, and say what really happened."""

import re
import sys

import numpy as np
import pytest

from lcs_teach.course import tracing
from lcs_teach.course.chapters import ch06_ucs_steps as ch06


def assert_same_population(one, other):
    _, rules, codes, time = one.contents()
    _, other_rules, other_codes, other_time = other.contents()
    assert len(rules) > 0
    assert time == other_time
    assert rules.tolist() == other_rules.tolist()
    assert codes.tolist() == other_codes.tolist()


def text(widget):
    return "\n".join(part.text for part in widget.wait())


def numbers(pattern, words):
    return [float(x.replace(",", "")) for x in re.search(pattern, words).groups()]


def _double(array):
    array *= 2
    return array


def _double_twice(array):
    _double(_double(array))


def test_a_trace_keeps_copies_from_before_and_after_each_call():
    call = tracing.trace([_double], _double_twice, np.array([1]))
    seen = [(c.before["array"][0], c.after["array"][0], c.result[0]) for c in call.calls(_double)]
    assert seen == [(1, 2, 2), (2, 4, 4)]


def test_a_trace_puts_back_the_previous_profiler_even_after_an_error():
    def profiler(*_):
        pass

    usual = sys.getprofile()
    sys.setprofile(profiler)
    try:
        with pytest.raises(TypeError):
            tracing.trace([_double], _double_twice, None)
        assert sys.getprofile() is profiler
    finally:
        sys.setprofile(usual)


@pytest.fixture(scope="module")
def ucs_run():
    run = ch06.steps.Run()
    return run, [run.watch() for _ in range(300)]


def test_ch06_stepping_n_times_leaves_the_same_population_as_training_n_steps(ucs_run):
    run, steps = ucs_run
    assert all(any(step.has(event) for step in steps) for event in ch06.steps.EVENTS)
    assert any(step.deletions for step in steps)
    assert_same_population(run.population, ch06.steps.learner(300).population_)
    for number in (1, 272, 300):
        reached = ch06.steps.step(number)
        assert reached == steps[number - 1]
        assert reached.after == tracing.rules_of(ch06.steps.learner(number).population_)


def test_ch06_match_and_update_agree_with_counting_by_hand(ucs_run):
    for step in ucs_run[1][::3]:
        pattern = [
            r for r in step.before if re.fullmatch(r.condition.replace("#", "."), step.example)
        ]
        right = sum(rule.action == step.label for rule in pattern)
        assert step.matched == pattern
        assert step.label == int(step.example[2 + int(step.example[:2], 2)])
        assert step.has("covering") == (right == 0)
        assert numbers(r"set has (\d+)", ch06.phases.show(step, "Correct").text) == [right]
        rows = ch06.phases.show(step, "Update").text.splitlines()[3:]
        assert len(rows) == len(pattern) + (right == 0)
        for row in rows:
            label, c, d, c2, d2 = numbers(r"→ (\d) .* (\d+) of (\d+) → (\d+) of (\d+)", row)
            assert (c2, d2) == (c + (label == step.label), d + 1)
            assert float(row.split()[-1]) == pytest.approx(((c2 + 1) / (d2 + 2)) ** 10, rel=0.006)


def test_ch06_breeding_sentences_agree_with_the_rules(ucs_run):
    fates = set()
    for step in ucs_run[1]:
        (wait,) = numbers(r"waited ([\d.]+)", ch06.phases.show(step, "Select").text)
        assert wait >= 25 if step.breeding else wait <= 25
        if not (ga := step.breeding):
            continue
        mother, father = (parent.condition for parent in ga.parents)
        crossed = ch06.tiny_ga.cross(mother, father, *(ga.cuts or (0, 0)))
        assert tuple(child.crossed.condition for child in ga.children) == crossed
        stories = re.findall(r"In the [^.]*\.", ch06.phases.show(step, "Mutate").text)
        outcomes = re.findall(r"is \*\*(\w+)", ch06.phases.show(step, "Insert").text)
        for child, story, fate in zip(ga.children, stories, outcomes, strict=True):
            symbols = list(child.crossed.condition)
            for place, symbol in re.findall(r"symbol (\d) becomes `(.)`", story):
                symbols[int(place) - 1] = symbol
            assert "".join(symbols) == child.born.condition
            assert ("class becomes" in story) == (child.born.action != step.label)
            absorbed = any(
                re.fullmatch(parent.condition.replace("#", "."), child.born.condition)
                and parent.action == child.born.action
                and parent.experience > 20
                and parent.correct > 0.99 * parent.experience
                for parent in ga.parents
            )
            assert (fate == "subsumed") == absorbed
            fates.add(fate)
    assert fates == {"subsumed", "merged", "new"}


def test_ch06_deletion_sentences_agree_with_the_textbook_formula(ucs_run):
    reasons = set()
    for step in (step for step in ucs_run[1] if step.deletions):
        born = step.has("covering") + 2 * step.has("breeding")
        assert len(step.deletions) == sum(r.numerosity for r in step.before) + born - 100
        rules = step.deletions[0].rules
        mean = np.average([r.fitness for r in rules], weights=[r.numerosity for r in rules])
        lines = ch06.phases.show(step, "Delete").text.splitlines()[2:]
        for spin, line in zip(step.deletions, lines, strict=False):
            unfit = {r: r.experience > 20 and r.fitness < 0.1 * mean for r in spin.rules}
            votes = {r: r.niche_size * r.numerosity * (mean / r.fitness) ** unfit[r] for r in unfit}
            (chance,) = numbers(r"([\d.]+)% chance", line)
            assert chance == pytest.approx(100 * votes[spin.victim] / sum(votes.values()), abs=0.06)
            assert ("tried and unfit" in line) == unfit[spin.victim]
            reasons.add(unfit[spin.victim])
    assert reasons == {True, False}


def test_ch06_the_vote_is_the_classifiers_answer():
    for number in (5, 100, 272):
        step = ch06.steps.step(number)
        row = ch06.steps.X.iloc[[int(step.example, 2)]]
        answer = ch06.steps.learner(number).predict(row)[0]
        assert f"would answer {answer}" in ch06.phases.show(step, "Vote").text


def test_ch06_back_retraces_next_through_every_phase():
    widget = ch06.widgets.stepper()
    widget.set(step=271)
    views = [text(widget)]
    for _ in range(20):
        widget.press("Next →")
        views.append(text(widget))
    assert len(set(views)) == len(views)
    assert sum(view.startswith("**Step 272") for view in views) == len(ch06.phases.PHASES) - 1
    for view in views[-2::-1]:
        widget.press("← Back")
        assert text(widget) == view


@pytest.mark.parametrize("event", ch06.steps.EVENTS)
def test_ch06_jumps_land_on_each_event_in_turn(ucs_run, event):
    widget = ch06.widgets.stepper()
    widget.set(step=60)
    expected = [step.number for step in ucs_run[1][59:] if step.has(event)][:3]
    assert len(expected) == 3
    for number in expected:
        widget.press(f"Next {event}")
        widget.wait()
        assert widget.settings["step"] == number


def test_ch06_the_ends_of_the_run_hold_and_say_so():
    widget = ch06.widgets.stepper()
    widget.press("← Back")
    assert text(widget).startswith("**Step 1: Match")
    widget.set(step=3000, phase="Vote")
    widget.press("Next →")
    widget.press("Next covering")
    assert text(widget).startswith("No more covering up to step 3,000.\n**Step 3,000: Vote")
