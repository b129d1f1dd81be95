import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from hornbeam.sklearn import Classifier, Regressor

# docs/python.md lists the same exceptions.
WEIGHTS = "check_sample_weight_equivalence_on_dense_data"
RANDOM = {WEIGHTS: "its samples are drawn at random from the rows as they are given"}
ORDER = {WEIGHTS: "it depends on the order of the rows, which the check shuffles"}
NEIGHBOURS = {WEIGHTS: "a weighted row is one neighbour, and its copies are several"}
INACCURATE = {"check_classifiers_train": "it is not accurate enough on three classes"}
POOR_FIT = {"check_regressors_train": "it predicts the mean"}

CHECKED = [
    (Classifier("c45"), {}),
    (Classifier("id3"), {}),
    (Classifier("cn2"), {}),
    (Classifier("naive_bayes"), {}),
    (Classifier("centroid"), {}),
    (Classifier("optimal_tree", options={"max_depth": 2}), {}),
    (Classifier("majority"), INACCURATE),
    (Classifier("find_s"), INACCURATE),
    (Classifier("candidate_elimination"), INACCURATE),
    (Classifier("forest"), RANDOM),
    (Classifier("aq"), ORDER),
    (Classifier("concept_tree"), ORDER | INACCURATE),
    (Classifier("knn"), NEIGHBOURS),
    (Regressor("m5"), ORDER),
    (Regressor("forest"), RANDOM),
    (Regressor("knn"), NEIGHBOURS),
    (Regressor("majority"), POOR_FIT),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator, exceptions", CHECKED, ids=lambda it: str(it)[:40])
def test_scikit_learns_checks(estimator, exceptions):
    results = check_estimator(estimator, expected_failed_checks=exceptions)
    assert {it["check_name"] for it in results if it["status"] == "xfail"} == set(exceptions)


def customers(rows, seed):
    """Numbers, text, categories, dates and truths with gaps; a label; and a quantity."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Net Size": random.normal(size=rows).round(3),
            "visits": random.integers(9, size=rows),
            "town": random.choice(["Ås", "St Ives", "o'Neil"], size=rows),
            "tier": pd.Categorical(random.choice([10, 20, 30], size=rows)),
            "joined": pd.Timestamp(2020, 1, 1) + pd.to_timedelta(random.random(rows) * 900, "D"),
            "member": random.random(rows) < 0.5,
        }
    )
    frame["joined"] = frame["joined"].dt.round("h")
    score = frame["Net Size"] + (frame.town == "Ås") + (frame.tier == 20) - frame.member
    score += frame.joined > "2021-03-01"
    for name in ("Net Size", "town", "joined"):
        frame.loc[random.random(rows) < 0.1, name] = None
    return frame, np.where(score > 0.7, "stays", "goes"), score.round(2)


@pytest.mark.parametrize(
    "model",
    [Classifier(it) for it in ("c45", "cn2", "forest", "knn", "naive_bayes")]
    + [Regressor(it) for it in ("m5", "forest")],
    ids=repr,
)
def test_they_predict_what_the_command_line_does(model, tmp_path):
    (train, labels, numbers), (test, _, _) = customers(300, 1), customers(100, 2)
    y = labels if isinstance(model, Classifier) else numbers
    train.assign(y=y).to_csv(tmp_path / "train.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False)
    goal = (
        f"load_table('train.csv', [nominal([tier])]), learn({model.learner}, M), "
        "predict(M, 'test.csv', 'out.csv')"
    )
    command = [sys.executable, "-m", "hornbeam", "-q", "-g", goal, "-t", "halt"]
    subprocess.run(command, cwd=tmp_path, check=True)
    expected = pd.read_csv(tmp_path / "out.csv")

    model = pickle.loads(pickle.dumps(model.fit(train, y)))
    shuffled = test[test.columns[::-1]].assign(unknown=0)
    assert list(model.predict(shuffled)) == pytest.approx(list(expected.predicted))
    if isinstance(model, Classifier):
        confidence = model.predict_proba(shuffled).max(axis=1)
        assert confidence == pytest.approx(expected.confidence.to_numpy(), abs=1e-4)


def test_a_model_reads_and_can_be_called_from_prolog(pl):
    days = pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-04", "2024-01-05"])
    model = Classifier("id3").fit(pd.DataFrame({"day": days}), ["old", "old", "new", "new"])
    assert "2024-01-03" in str(model.program_)
    assert list(model.predict(pd.DataFrame({"day": ["2023-12-31", "2024-02-01"]}))) == [
        "old",
        "new",
    ]
    assert pl.once("classify(M, [day = 2030], C)", M=model.program_) == {"C": "new"}


@pytest.mark.parametrize("classes", [["?", ""], ["1", "1.0"], [" a", "a"], [True, False], [2, -7]])
def test_labels_come_back_as_they_were(classes):
    y = np.array(classes * 3)
    X = (y == classes[0]).reshape(-1, 1)
    assert np.array_equal(Classifier("id3").fit(X, y).predict(X), y)


@pytest.mark.parametrize("spelled", [[1, 0], ["True", "False"], ["TRUE", "false"]])
def test_truth_values_may_be_spelled_otherwise(spelled):
    model = Classifier("c45").fit(pd.DataFrame({"on": [True, False] * 5}), ["lit", "dark"] * 5)
    assert list(model.predict(pd.DataFrame({"on": spelled}))) == ["lit", "dark"]


def test_weights_count():
    model = Classifier("majority").fit([[0], [1], [2]], ["a", "a", "b"], sample_weight=[1, 1, 6])
    assert model.predict_proba([[0]]).tolist() == [[0.25, 0.75]]
    model.set_params(options__class_weights={"a": 3}).fit([[0], [1]], ["a", "b"])
    assert model.predict_proba([[0]]).tolist() == [[0.75, 0.25]]
    with pytest.raises(ValueError, match="a weight is a number from 0"):
        model.fit([[0], [1]], ["a", "b"], sample_weight=[1, -1])


def test_they_work_in_searches_and_pipelines():
    frame, labels, numbers = customers(200, 3)
    search = GridSearchCV(Classifier(), {"options__max_depth": [0, 4]}, cv=3, error_score="raise")
    assert search.fit(frame, labels).best_params_ == {"options__max_depth": 4}
    pipeline = make_pipeline(StandardScaler(), Regressor())
    scores = [
        cross_val_score(pipeline, frame[["Net Size", "visits"]], numbers, cv=2, n_jobs=jobs)
        for jobs in (1, 2)
    ]
    assert scores[0].tolist() == scores[1].tolist() and scores[0].min() > 0.2


def test_learners_of_one_concept_and_of_your_own():
    X, y = [["red", 1], ["blue", 1], ["red", 2]], [1, 0, 1]
    assert Classifier("find_s").fit(X, y).predict(X).tolist() == y
    source = "fit([example(C, _)|_], C). answer(C, _, C)."
    assert Classifier("prolog(fit, answer)", source=source).fit(X, y).predict(X).tolist() == [1] * 3


def test_trouble_is_told():
    frame, labels, _ = customers(30, 4)
    with pytest.warns(UserWarning, match="id is an identifier"):
        model = Classifier().fit(frame.assign(id=range(30)), labels)
    with pytest.raises(ValueError, match="lacks columns that were seen in fit: id"):
        model.predict(frame)
    with pytest.warns(UserWarning, match="never saw the value 'Rome' of town"):
        model.predict(frame.assign(id=0, town="Rome"))
    with pytest.raises(ValueError, match="did you mean beam"):
        Classifier("cn2", options={"bean": 3}).fit(frame, labels)
    with pytest.raises(ValueError, match="foil learns relations"):
        Classifier("foil").fit(frame, labels)
    with pytest.raises(TimeoutError):
        Classifier("optimal_tree([max_depth(8)])", timeout=0.1).fit(*customers(3000, 5)[:2])


@pytest.mark.parametrize("keys", [[1, 0], [7, 3], [("a", "b"), ("a", "c")]])
def test_labels_that_are_not_text_name_columns_too(keys, pl):
    frame, y = pd.DataFrame([[0, 5], [1, 5]] * 2).set_axis(keys, axis=1), ["no", "yes"] * 2
    model = Classifier("id3").fit(frame, y)
    assert model.predict(frame[keys[::-1]]).tolist() == y
    with pytest.raises(ValueError, match="lacks columns"):
        model.predict(frame[keys[1:]])
    for key, score in zip(keys, (0.5, 1), strict=True):
        assert (
            model.set_params(table_options={"ignore": [key]}).fit(frame, y).score(frame, y) == score
        )
    pl.table(frame.assign(y=y), options={"ignore": [keys[0]]})
    assert pl.once("example(_, [_ = V])") == {"V": 5}


def test_table_options_are_about_the_attributes():
    X = [[0.0], [-9.0], [3.0], [4.0]]
    options = {"missing": [0, -9.0], "fold_case": True}
    for y in ([0, 0, 0, 1], ["A", "A", "A", "a"]):
        model = Classifier("majority", table_options=options).fit(X, y)
        assert model.predict_proba(X[:1]).tolist() == [[0.75, 0.25]]
    assert Regressor("majority", table_options=options).fit(X, [0, 0, 0, 8]).predict(X)[0] == 2
    # With 0 and -9 missing, the only threshold is between 3 and 4.
    tree = Classifier("id3", table_options=options).fit(X, ["a", "b", "a", "b"]).program_
    assert [line.split()[2] for line in str(tree).splitlines()[1:]] == ["3.5", "3.5"]
    with pytest.raises(ValueError, match="the class is y"):
        Classifier(table_options={"class": "x0"}).fit(X, [0, 0, 0, 1])
