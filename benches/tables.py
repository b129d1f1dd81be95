"""scikit-learn's side of benches/tables.rs. Each command prints one line of figures.

tree TRAIN TEST   CPU seconds to fit an entropy tree, its accuracy in percent, and its leaves
forest TRAIN TEST the same for a random forest of 100 trees
knn FILE          accuracy in percent and CPU seconds a fold of 3 neighbours; FILE has no header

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


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["tree", train_file, test_file]:
            tree(train_file, test_file)
        case ["forest", train_file, test_file]:
            forest(train_file, test_file)
        case ["knn", file]:
            knn(file)
        case _:
            sys.exit(__doc__)
