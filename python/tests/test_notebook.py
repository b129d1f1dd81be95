import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient


@pytest.fixture
def run(capsys, tmp_path):
    """Run a cell, and return what it printed."""
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    shell.run_cell("%load_ext hornbeam")

    def run_cell(text, cell_id=None, succeeds=True):
        assert shell.run_cell(text, cell_id=cell_id).success == succeeds
        return "".join(capsys.readouterr())

    yield run_cell
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("cell_id", ["a", None])
def test_running_a_cell_again_replaces_its_clauses(run, cell_id):
    run("%%hornbeam\nother(kept).")
    cell = "%%hornbeam\n:- dynamic p/1.\np({}). % ?- no.\n?- p(X), other(Y)."
    for value in (1, 2):
        assert run(cell.format(value), cell_id) == f"X = {value},\nY = kept.\n"


def test_a_predicate_that_leaves_a_cell_is_gone(run):
    run("%%hornbeam\np(1). q(1).", "a")
    assert "unknown predicate q/1" in run("%%hornbeam\np(2).\n?- q(_).", "a", succeeds=False)


def test_a_cell_names_its_engine_and_bounds_its_answers(run):
    run("from hornbeam import Prolog; own = Prolog(); own.consult('n(X) :- between(1, inf, X).')")
    assert run("%%hornbeam own --answers 2\n?- n(X).").startswith("X = 1 ;\nX = 2.\n% There may")
    assert run("X = 5") + run("%hornbeam Y = {X}, X = 1") == "Y = {1},\nX = 1.\n"


def test_an_error_shows_its_line_and_no_traceback(run):
    printed = run("%%hornbeam\n?- true,\n   true.\np(1 2).", succeeds=False)
    assert "4 │ p(1 2)." in printed and "Traceback" not in printed


def test_a_report_is_a_frame_and_its_labels_stay_text(pl):
    classes = ["<b>", "=1", "NA"]
    pl.table(pd.DataFrame({"kind": classes * 4, "x": [1, 2, 3] * 4}), "kind")
    figure = pl.show(pl.once("cross_validate(id3, 2, R)")["R"])
    frame = figure.to_frame()
    assert [it.strip("'") for it in frame["class"][:3]] == classes
    assert frame["recall"][:3].tolist() == [1, 1, 1]
    assert "<b>" not in "".join(table._repr_html_() for table in figure.tables)


def test_the_example_notebook_runs_and_draws():
    notebook = nbformat.read(Path(__file__).parents[1] / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute()

    def shown(source, kind):
        (cell,) = (it for it in notebook.cells if source in it.source and "outputs" in it)
        return "".join(it.get("data", it).get(kind, "") for it in cell.outputs)

    assert re.findall(r"Grandchild = (\w+)", shown("Grandchild", "text")) == ["cy", "di"]
    assert "parent(cy, eve)" in shown("why(", "image/svg+xml")
    assert "setosa" in shown('pl.learn("c45")', "image/svg+xml")
    assert "naive_bayes" in shown("compare_learners", "text/html")
    assert "virginica" in shown("to_frame", "text/html")


def test_a_query_in_a_branch_that_is_not_taken_is_not_asked(run):
    cell = "%%hornbeam\n:- if({}).\n?- X = 1.\n:- else.\n?- X = 2.\n:- endif."
    assert run(cell.format("true"), "a") == "X = 1.\n"
    assert run(cell.format("fail"), "a") == "X = 2.\n"


def test_an_error_is_not_blamed_once_its_cell_is_mended(run):
    run("%%hornbeam\np(1 2).", "a", succeeds=False)
    run("%%hornbeam\nother.", "b")
    run("%%hornbeam\nother.", "b")
    assert "loading reported errors" in run("%hornbeam absent", succeeds=False)
    run("%%hornbeam\np(1, 2).", "a")
    assert "loading reported errors" not in run("%hornbeam absent", succeeds=False)
