import pickle

import numpy as np
import pytest

from lcs_teach.problems.multiplexer import ADDRESS_BITS, Multiplexer
from lcs_teach.problems.task import END, OUTCOME, Problem


def by_hand(bits, k):
    text = "".join(map(str, bits))
    return int(text[k + int(text[:k], 2)])


@pytest.mark.parametrize(("n_bits", "k"), ADDRESS_BITS.items())
def test_the_addressed_bit_is_rewarded(n_bits, k):
    problem = Multiplexer(n_bits)
    task, starts = problem.draw(200, np.random.default_rng(0))
    bits = problem.layout.unpack(task.percepts)
    answers = np.array([by_hand(row, k) for row in bits])
    assert (problem.layout.pack(bits) == task.percepts).all()
    assert (problem.answer(bits) == answers).all()
    assert (task.outcomes["reward"][:, :, 0] == 1000 * np.eye(2)[answers]).all()
    assert (task.outcomes["next_state"] == END).all()
    assert (abs(bits.mean(axis=0) - 0.5) < 0.2).all()
    assert task.outcomes.dtype == OUTCOME
    assert starts.tolist() == list(range(200))
    assert all(a.flags.c_contiguous and a.flags.writeable for a in (*task, starts))


@pytest.mark.parametrize("n_bits", [6, 135])
def test_chunks_do_not_change_the_draws(n_bits):
    problem = Multiplexer(n_bits, label_noise=0.2, reward_noise=50)
    whole, _ = problem.draw(7, np.random.default_rng(1))
    rng = np.random.default_rng(1)
    parts = [problem.draw(n, rng)[0] for n in (3, 0, 4)]
    for table, pieces in zip(whole, zip(*parts, strict=True), strict=True):
        assert (table == np.concatenate(pieces)).all()


def test_noise_has_the_stated_size():
    def rewards(**noise):
        task, _ = Multiplexer(11, **noise).draw(50_000, np.random.default_rng(2))
        return task.outcomes["reward"][:, 0, 0]

    assert (rewards(label_noise=0.1) != rewards()).mean() == pytest.approx(0.1, abs=0.005)
    assert (rewards(label_noise=1) != rewards()).all()
    noise = rewards(reward_noise=100) - rewards()
    assert (noise.mean(), noise.std()) == pytest.approx((0, 100), abs=1.5)
    noisy = Multiplexer(37, label_noise=0.2)
    X, y = noisy.examples(20_000)
    assert (noisy.answer(X) != y).mean() == pytest.approx(0.2, abs=0.01)


def test_examples_list_every_input_in_order():
    X, y = Multiplexer(6).examples()
    assert list(X) == ["a0", "a1", "d0", "d1", "d2", "d3"]
    assert ["".join(map(str, row)) for row in X.to_numpy()] == [f"{i:06b}" for i in range(64)]
    assert y.tolist() == [by_hand(row, 2) for row in X.to_numpy()]
    assert (Multiplexer(6).answer(X.iloc[:, ::-1]) == y).all()
    assert Multiplexer(6).answer("10 0010") == 1


def test_it_is_a_value():
    problem = Multiplexer(11, label_noise=0.1)
    assert isinstance(problem, Problem)
    assert pickle.loads(pickle.dumps(problem)) == problem == eval(repr(problem))
    assert problem.condition_text(np.array([0, -1, 1])) == "0#1"
    with pytest.raises(AttributeError):
        problem.n_bits = 6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Multiplexer(12), "3, 6, 11, 20"),
        (lambda: Multiplexer(6, label_noise=2), "label_noise"),
        (lambda: Multiplexer(6, reward_noise=-1), "reward_noise"),
        (lambda: Multiplexer(37).examples(), "Ask for a sample"),
        (lambda: Multiplexer(37).examples(10**9), "n must be"),
        (lambda: Multiplexer(6).answer([[0, 1]]), "6 bits"),
        (lambda: Multiplexer(3).answer("0#1"), "0 and 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
