import lightgbm
import numpy as np
import pytest

from corefine.errors import CorefineError
from corefine.numeric.trees import Forest


def trained(parameters, n_classes=2):
    random = np.random.default_rng(0)
    rows = random.normal(size=(1500, 6)).astype(np.float32)
    labels = ((rows[:, 0] * rows[:, 1] > 0).astype(int) + (rows[:, 2] > 0.5)) % n_classes
    rows[:, :3][random.random((1500, 3)) < 0.1] = np.nan
    booster = lightgbm.train(
        {"verbose": -1, "num_threads": 1, **parameters}, lightgbm.Dataset(rows, labels), 20
    )
    rows[::7, 3:] = np.nan
    return booster, rows


@pytest.mark.parametrize(
    "parameters",
    [
        {"objective": "binary"},
        {"objective": "binary", "num_leaves": 200, "min_data_in_leaf": 2},
        {"objective": "binary", "min_gain_to_split": 1e9},
        {"objective": "multiclass", "num_class": 3},
    ],
)
def test_scores_are_lightgbms(parameters):
    booster, rows = trained(parameters, parameters.get("num_class", 2))
    forest = Forest(booster.model_to_string())
    np.testing.assert_allclose(forest.predict(rows), booster.predict(rows, raw_score=True), atol=1e-12)
    assert len(forest.predict(rows[:0])) == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [("end of trees", ""), ("split_feature=", "split_feature=99"), ("leaf_value=", "leaf_value=1 ")],
)
def test_a_damaged_model_is_named(tmp_path, old, new):
    path = tmp_path / "model.txt"
    path.write_text(trained({"objective": "binary"})[0].model_to_string().replace(old, new, 1))
    with pytest.raises(CorefineError, match=r"model\.txt is damaged"):
        Forest.load(path)
