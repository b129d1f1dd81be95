"""The peers' side of benches/tables.rs. Each command prints one line of figures.

tree TRAIN TEST   CPU seconds to fit an entropy tree, its accuracy in percent, and its leaves
forest TRAIN TEST the same for a random forest of 100 trees
knn FILE          accuracy in percent and CPU seconds a fold of 3 neighbours; FILE has no header
binary FILE OUT   writes a table of tabs as 0/1 tests, and prints how many there are
streed FILE COST  CPU seconds for pystreed's best tree of depth 4 on those, its errors and splits

Reading and encoding the files are not timed.
"""

import sys
import time

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

FOLDS = 10
MOST_SECONDS = 60
QUANTILES = [0.2, 0.4, 0.6, 0.8]


def encoded(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Return the attributes, with the nominal ones one-hot encoded, and the classes."""
    attributes = pd.get_dummies(table.iloc[:, :-1]).astype("float32")
    return attributes.rename(columns=str), table.iloc[:, -1]


def tree(train_file: str, test_file: str) -> None:
    """Fit on one file and score on another."""
    train, test = encoded(pd.read_csv(train_file)), encoded(pd.read_csv(test_file))
    start = time.process_time()
    model = DecisionTreeClassifier(criterion="entropy", random_state=1).fit(*train)
    print(time.process_time() - start, 100 * model.score(*test), model.get_n_leaves())


def forest(train_file: str, test_file: str) -> None:
    """Fit on one file and score on another."""
    train, test = encoded(pd.read_csv(train_file)), encoded(pd.read_csv(test_file))
    start = time.process_time()
    model = RandomForestClassifier(100, random_state=1).fit(*train)
    seconds = time.process_time() - start
    leaves = sum(member.get_n_leaves() for member in model.estimators_)
    print(seconds, 100 * model.score(*test), leaves)


def knn(file: str) -> None:
    """Cross-validate, with the scaling fitted in each fold."""
    attributes, classes = encoded(pd.read_csv(file, header=None, skipinitialspace=True))
    model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(3))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=1)
    start = time.process_time()
    scores = cross_val_score(model, attributes, classes, cv=folds)
    print(100 * scores.mean(), (time.process_time() - start) / FOLDS)


def binary(file: str, out: str) -> None:
    """Make a test of each nominal value, and of each numeric attribute's quantiles."""
    table = pd.read_csv(file, sep="\t", header=None, na_values="?", keep_default_na=False)
    tests = []
    for name in table.columns[:-1]:
        column = table[name]
        if pd.api.types.is_numeric_dtype(column):
            tests += [column <= cut for cut in column.quantile(QUANTILES).unique()]
        else:
            tests += [column == value for value in column.dropna().unique()]
    # A test says nothing new if it is constant, or is another test or its opposite.
    kept = {(test ^ test.iloc[0]).to_numpy().tobytes(): test for test in tests if test.nunique() > 1}
    columns = {f"t{at}": test.astype(int) for at, test in enumerate(kept.values())}
    pd.DataFrame({**columns, "class": table.iloc[:, -1]}).to_csv(out, index=False)
    print(len(columns))


def streed(file: str, cost: float) -> None:
    """Minimise errors + cost * rows * splits."""
    from pystreed import STreeDClassifier

    table = pd.read_csv(file, keep_default_na=False)
    tests, classes = table.iloc[:, :-1].to_numpy(), pd.factorize(table.iloc[:, -1])[0]
    task = "cost-complex-accuracy" if cost else "accuracy"
    model = STreeDClassifier(task, max_depth=4, cost_complexity=cost, time_limit=MOST_SECONDS)
    start = time.process_time()
    model.fit(tests, classes)
    seconds = time.process_time() - start
    if not model.fit_result.is_optimal():
        sys.exit(f"pystreed did not finish in {seconds:.0f} CPU s")
    print(seconds, (model.predict(tests) != classes).sum(), model.get_n_leaves() - 1)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["tree", train_file, test_file]:
            tree(train_file, test_file)
        case ["forest", train_file, test_file]:
            forest(train_file, test_file)
        case ["knn", file]:
            knn(file)
        case ["binary", file, out]:
            binary(file, out)
        case ["streed", file, cost]:
            streed(file, float(cost))
        case _:
            sys.exit(__doc__)
