import datetime
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from hornbeam import Compound, Halted, LoadError, ParseError, PrologError, String, Var


def echo(pl, value):
    return pl.once("X = Y", X=value)["Y"]


def test_each_kind_of_term_is_a_value(pl):
    answer = pl.once("""X = f(a, 'é b', -3, 2.5, "s", [1, []], [h|T], T), N is -(2**100)""")
    tail = answer["T"]
    parts = ["a", "é b", -3, 2.5, String("s"), [1, []], Compound(".", ["h", tail]), tail]
    assert answer == {"X": Compound("f", parts), "T": tail, "N": -(2**100)}
    assert isinstance(tail, Var)


def test_terms_match(pl):
    match pl.parse('point(1, [a, "b"], Rest)'):
        case Compound("point", (int(x), [str(atom), String(text)], Var(name))):
            assert (x, atom, text, name) == (1, "a", "b", "Rest")
        case other:
            pytest.fail(repr(other))


def test_a_compound_prints_as_prolog_and_pickles(pl):
    term = pl.parse("f('A b', X, X + 1, [Y])")
    assert str(term) == "f('A b',X,X+1,[Y])"
    assert {pickle.loads(pickle.dumps(term)), term} == {term}


def random_term(chance, depth):
    kinds = [
        lambda: chance.choice([-1, 1]) * (2 ** chance.randrange(200) - chance.randrange(2)),
        lambda: chance.uniform(-1, 1) * 10.0 ** chance.randrange(-300, 300),
        lambda: "".join(chance.choices("aZ '\"\\\n\0.é🌳", k=chance.randrange(4))),
        lambda: String("".join(chance.choices("a\0é🌳", k=chance.randrange(12)))),
        lambda: [random_term(chance, depth - 1) for _ in range(chance.randrange(4))],
        lambda: Compound("f", [random_term(chance, depth - 1) for _ in range(2)]),
    ]
    return chance.choice(kinds if depth else kinds[:4])()


def test_any_value_comes_back_as_it_went(pl):
    chance = random.Random(1)
    for _ in range(500):
        term = random_term(chance, 4)
        assert echo(pl, term) == term
        assert eval(repr(term)) == pickle.loads(pickle.dumps(term)) == term


def test_values_are_never_source_text(pl):
    assert pl.once("atom_length(A, N)", A="X), halt, (") == {"N": 11}
    assert pl.once("parent(P, _)", P="Anyone") is None
    pl.facts("note", [("X", "a :- b.")])
    assert list(pl.query("note(A, B)")) == [{"A": "X", "B": "a :- b."}]


def test_variables_of_one_name_are_one(pl):
    pair = Compound("p", [Var("V"), Var("V"), Var(), Var()])
    assert pl.once("T = p(1, X, 2, 3)", T=pair) == {"X": 1, "V": 1}
    assert pl.once(Compound("parent", [Var("P"), Var("C")]), P="ann") == {"C": "bob"}
    first, second = pl.once("var(X)")["X"], pl.once("var(X)")["X"]
    assert pl.once(r"A \== B", A=first, B=second) == {}


def test_other_libraries_values_are_converted(pl):
    values = (np.int64(3), np.float32(0.5), np.bool_(True), False, np.arange(2), np.str_("s"))
    assert echo(pl, values) == [3, 0.5, "true", "false", [0, 1], "s"]
    assert echo(pl, datetime.date(2024, 2, 29)) == "2024-02-29"
    for unit in ("ns", "ms", "s"):
        assert echo(pl, np.array([90], "m8[s]").astype(f"m8[{unit}]")) == [90.0]
    for value in (None, {"a": 1}, b"bytes", [object()]):
        with pytest.raises(TypeError, match="Prolog has no term"):
            echo(pl, value)


def test_deep_terms_go_both_ways(pl):
    term = "z"
    for _ in range(50_000):
        term = Compound("s", [[term]])
    assert echo(pl, term) == term
    assert len(str(term)) == 1 + 5 * 50_000
    assert repr(term) == "Compound('s', ([" * 50_000 + "'z'" + "],))" * 50_000
    assert pickle.loads(pickle.dumps(term)) == term


def test_shared_parts_are_not_unfolded(pl):
    term = "leaf"
    for _ in range(100):
        term = Compound("node", [term, term])
    left, right = echo(pl, term).args
    assert left is right
    left, right = pickle.loads(pickle.dumps(term)).args
    assert left is right


def test_cyclic_terms_are_errors(pl):
    for goal in ("X = f(X)", "X = [a|X]"):
        with pytest.raises(ValueError, match="cyclic"):
            pl.once(goal)
    assert pl.once("_X = f(_X), cyclic_term(_X)") == {}
    with pytest.raises(PrologError):
        pl.once("_X = f(_X), throw(_X)")
    ring = [1]
    ring.append(Compound("f", [ring]))
    with pytest.raises(ValueError, match="contain itself"):
        echo(pl, ring)


def test_errors_have_the_term_and_the_message(pl):
    with pytest.raises(PrologError, match="did you mean parent/2") as caught:
        pl.once("parnet(_, _)")
    formal = pl.parse("existence_error(procedure, parnet/2)")
    assert pickle.loads(pickle.dumps(caught.value)).term.args[0] == formal
    with pytest.raises(ParseError, match="never closed"):
        pl.query("parent(")
    with pytest.raises(LoadError, match="a comma or an operator is missing"):
        pl.consult("good(1). bad(2 3). good(4).")
    assert len(list(pl.query("good(_)"))) == 2
    with pytest.raises(Halted) as caught:
        pl.once("halt(3)")
    assert caught.value.status == 3
    with pytest.raises(TypeError, match="no variable Q. It has P, C"):
        pl.query("parent(P, C)", Q=1)


def test_facts_are_added_or_replaced(pl):
    pl.facts("edge", [(1, 2)])
    pl.facts("edge", np.array([[2, 3]]))
    with pytest.raises(PrologError, match="row 2 does not fit edge/2"):
        pl.facts("edge", [(3, 4), (5,)], replace=True)
    assert [(it["A"], it["B"]) for it in pl.query("edge(A, B)")] == [(1, 2), (2, 3)]
    pl.facts("edge", [], arity=2, replace=True)
    assert pl.once("edge(_, _)") is None
    pl.facts("person", (name for name in ["ann", "bob"]))
    assert [it["P"] for it in pl.query("person(P)")] == ["ann", "bob"]


def test_the_rows_of_a_frame_keep_their_types(pl):
    days = pd.to_datetime(["2024-01-02", None])
    pl.facts("r", pd.DataFrame({"n": [1, 2], "x": [0.5, None], "t": ["007", None], "d": days}))
    rows = [list(it.values()) for it in pl.query("r(N, X, T, D)")]
    assert repr(rows) == repr([[1, 0.5, "007", "2024-01-02"], [2, "?", "?", "?"]])


def test_nan_in_any_row_is_missing(pl):
    for rows in ([np.nan], [(np.float32("nan"),)], np.array([[np.nan]]), pd.Series([np.nan])):
        pl.facts("gap", rows, replace=True)
        assert list(pl.query("gap(X)")) == [{"X": "?"}]


def test_a_named_index_is_an_argument(pl):
    groups = pd.DataFrame({"who": ["ann", "bob", "ann"], "paid": [1, 2, 4]}).groupby("who")
    for rows, total in ((groups.sum(), 5), (groups.paid.sum(), 5), (groups.who.count(), 2)):
        pl.facts("total", rows, replace=True)
        assert list(pl.query("total(ann, N)")) == [{"N": total}]


def test_a_whole_decimal_or_fraction_keeps_its_digits(pl):
    given = [Decimal(10**22 + 1), Fraction(14, 2), Decimal("7.0"), Fraction(1, 2), Decimal("inf")]
    assert repr(echo(pl, given)) == repr([10**22 + 1, 7, 7.0, 0.5, float("inf")])
