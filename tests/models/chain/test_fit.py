import pickle
from dataclasses import astuple, replace

import numpy as np
import pytest
from support.chains import negative_log_likelihood, plain_tags, random_data

from farfield.core.attributes import Attributes
from farfield.core.labels import spell
from farfield.core.lattice import best_path
from farfield.errors import FarfieldError
from farfield.models.chain import Options, fit_chain
from farfield.models.chain.problem import build_problem

TAGS = plain_tags(3)
EXACT = Options(tolerance=0, all_pairs=True)


def small(**options):
    return random_data(np.random.default_rng(0), [3, 5, 1, 4] * 3, 3, count=6, **options)


def table(weights):
    return np.vstack(astuple(weights))


@pytest.mark.parametrize(("c1", "c2"), [(0, 0.5), (0.7, 0.1)])
def test_no_small_move_lowers_the_fitted_loss(c1, c2):
    data = small(valued=True)
    fitted, problem = (
        table(fit_chain(*data, TAGS, replace(EXACT, c1=c1, c2=c2))),
        build_problem(*data, TAGS),
    )

    def loss(w):
        return negative_log_likelihood(problem, w) + c1 * abs(w).sum() + c2 * (w**2).sum()

    lowest = loss(fitted)
    for move in np.eye(fitted.size).reshape(-1, *fitted.shape) * 0.01:
        assert min(loss(fitted + move), loss(fitted - move)) > lowest
    assert (fitted == 0).any() == (c1 > 0)


def test_the_model_is_the_same_on_any_threads_and_in_any_pool():
    class Copying:
        def place(self, shards):
            copies = [pickle.loads(pickle.dumps(shard)) for shard in shards]
            assert len(copies) > 2
            return lambda weights: [shard.evaluate(weights.copy()) for shard in copies]

    data = random_data(np.random.default_rng(0), [7, 13] * 3500, 3, count=70_000)
    options = Options(max_iterations=4, all_pairs=True, threads=1)
    alone = table(fit_chain(*data, TAGS, options))
    assert np.array_equal(alone, table(fit_chain(*data, TAGS, replace(options, threads=3))))
    assert np.array_equal(alone, table(fit_chain(*data, TAGS, options, pool=Copying())))


def test_a_year_sized_feature_is_learned():
    years = np.random.default_rng(0).integers(1000, 2000, 300)
    values = np.column_stack([years, np.ones(300)]).astype(np.float32).ravel()
    ids, offsets = np.int32([0, 1] * 300), np.arange(0, 301, 5, dtype=np.int32)
    attributes, gold = Attributes(np.arange(0, 601, 2), ids, values, offsets, 2), years // 1500
    weights = fit_chain(attributes, gold, TAGS, Options(c2=1e-4))
    assert (best_path(weights.lattice(attributes, TAGS)) == gold).mean() > 0.95


def test_a_sample_weight_acts_like_copies():
    data = small()
    doubled = fit_chain(*data, TAGS, EXACT, sample_weights=[2] * 12)
    assert table(doubled) == pytest.approx(
        table(fit_chain(*data, TAGS, replace(EXACT, c2=0.5))), abs=3e-3
    )


def test_partial_labels_that_leave_no_choice_are_full_labels():
    attributes, gold = small()
    partial = fit_chain(attributes, np.eye(3, dtype=bool)[gold], TAGS, Options())
    full = fit_chain(attributes, gold, TAGS, Options())
    assert table(partial) == pytest.approx(table(full), abs=3e-3)


def test_a_warm_start_begins_low_and_a_strong_prior_holds():
    data, cold, warm = small(), [], []
    first = fit_chain(*data, TAGS, EXACT, progress=lambda _, loss: cold.append(loss))
    once = replace(EXACT, max_iterations=1, c2=1.01)
    fit_chain(*data, TAGS, once, initial=first, progress=lambda _, loss: warm.append(loss))
    assert warm[0] < cold[3]
    held = fit_chain(data[0], (data[1] + 1) % 3, TAGS, Options(c2=1e4), prior=first)
    assert table(held) == pytest.approx(table(first), abs=0.01)


def test_the_weights_that_dev_likes_best_are_returned():
    data, seen = random_data(np.random.default_rng(0), [10] * 50, 3, count=200), []

    def dev(weights):
        seen.append(table(weights))
        return -abs(len(seen) - 2)

    best = fit_chain(*data, TAGS, replace(EXACT, c2=1e-3), dev=dev)
    assert len(seen) == 7
    assert np.array_equal(table(best), seen[1])


def test_interrupted_training_resumes_to_the_same_model(tmp_path):
    data, file, numbers = small(), tmp_path / "state", []

    def interrupt(iteration, loss):
        if iteration == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_chain(*data, TAGS, EXACT, checkpoint=file, progress=interrupt)
    resumed = fit_chain(
        *data, TAGS, EXACT, checkpoint=file, progress=lambda n, _: numbers.append(n)
    )
    assert numbers[0] > 1
    assert np.array_equal(table(resumed), table(fit_chain(*data, TAGS, EXACT)))
    assert list(tmp_path.iterdir()) == [file]


def test_a_foreign_or_damaged_checkpoint_is_refused(tmp_path):
    (attributes, gold), file = small(), tmp_path / "state"
    fit_chain(attributes, gold, TAGS, EXACT, checkpoint=file)
    for labels, options in ((gold[::-1], EXACT), (gold, replace(EXACT, c2=2))):
        with pytest.raises(FarfieldError, match="other data or options"):
            fit_chain(attributes, labels, TAGS, options, checkpoint=file)
    whole = file.read_bytes()
    for content, message in ((whole[:-1] + b"\x7f", "damaged"), (whole[:99], "not a checkpoint")):
        file.write_bytes(content)
        with pytest.raises(FarfieldError, match=message):
            fit_chain(attributes, gold, TAGS, EXACT, checkpoint=file)
    with pytest.raises(FarfieldError, match="cannot write"):
        fit_chain(attributes, gold, TAGS, EXACT, checkpoint=tmp_path / "missing" / "state")


def test_an_ill_formed_gold_path_is_located():
    attributes, gold = small()
    gold[:] = 0
    gold[5] = 2
    with pytest.raises(FarfieldError, match=r"sequence 1, token 2 .* I-a"):
        fit_chain(attributes, gold, spell("a", "bio"), Options())
