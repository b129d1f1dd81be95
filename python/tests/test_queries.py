import contextlib
import gc
import io
import itertools
import multiprocessing
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hornbeam import Compound, Prolog, PrologError


def values(answers):
    return [answer["X"] for answer in answers]


def test_answers_are_found_when_asked_for(pl):
    answers = pl.query("between(1, inf, X), assertz(seen(X))")
    assert values(itertools.islice(answers, 2)) == [1, 2]
    assert values(pl.query("?- seen(X).")) == [1, 2]


def test_queries_nest_and_interleave(pl):
    nested = [values(pl.query("parent(P, X)", P=it["X"])) for it in pl.query("parent(_, X)")]
    assert nested == [["cy", "di"], ["eve"], [], []]
    queries = [pl.query("between(1, inf, _N), X is _N * K", K=k) for k in range(200)]
    for n in (1, 2, 3):
        assert values(map(next, queries)) == [n * k for k in range(200)]


def test_an_abandoned_query_is_cleaned_up(pl, capsys):
    goal = "call_cleanup(member(X, [1, 2]), write(done))"
    for _ in pl.query(goal):
        break
    assert capsys.readouterr().out == "done"
    with pl.query(goal) as answers:
        next(answers)
    assert (list(answers), capsys.readouterr().out) == ([], "done")
    with pytest.raises(ZeroDivisionError):
        [1 / 0 for _ in pl.query(goal)]


def test_engines_are_independent(pl):
    with pytest.raises(PrologError, match="unknown predicate"):
        Prolog().once("parent(_, _)")


def test_threads_share_an_engine(pl):
    def total(n):
        return sum(values(pl.query("between(1, N, X)", N=n)))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(total, range(500, 540))) == [n * (n + 1) // 2 for n in range(500, 540)]


def test_python_goes_on_while_an_engine_runs(pl, tmp_path):
    started, flag = threading.Event(), tmp_path / "flag"
    pl.define("started", 0, lambda: started.set() or True)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(pl.once, "started, repeat, exists_file(F)", F=flag, timeout=60)
        started.wait()
        with pytest.raises(TimeoutError):
            pl.once("true", timeout=0.05)
        assert Prolog().once("X = 1") == {"X": 1}
        flag.touch()
        assert waiting.result() == {}


ENDLESS = [
    lambda pl, timeout: pl.once("catch((repeat, fail), _, true)", timeout=timeout),
    lambda pl, timeout: pl.once("sleep(1000)", timeout=timeout),
    lambda pl, timeout: list(pl.query("repeat", timeout=timeout)),
    lambda pl, timeout: pl.consult(":- repeat, fail.", timeout=timeout),
    lambda pl, timeout: pl.induce(
        ["t(ann)"],
        ["t(bob)"],
        background=["slow/1"],
        options={"inferences": 10**12},
        timeout=timeout,
    ),
]


@pytest.mark.parametrize("run", ENDLESS)
def test_a_timeout_and_ctrl_c_stop_the_engine(pl, run):
    pl.consult("slow(_) :- repeat, fail.")
    with pytest.raises(TimeoutError):
        run(pl, 0.05)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        run(pl, 60)
    assert pl.once("numlist(1, 5000, _L), sum_list(_L, X)") == {"X": 12502500}


def test_cleanup_runs_after_a_timeout(pl):
    cleanup = "forall(between(1, 5000, _N), assertz(cleaned(_N)))"
    with pytest.raises(TimeoutError):
        pl.once(f"call_cleanup((repeat, fail), {cleanup})", timeout=0.05)
    assert pl.once("cleaned(5000)") == {}


def test_streams_are_pythons(pl, monkeypatch):
    pl.define("say", 1, lambda text: print(text, end="") or True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("typed.\n"))
    both = io.StringIO()
    with contextlib.redirect_stdout(both), contextlib.redirect_stderr(both):
        pl.once("write(a), say(b), write(user_error, c), read(X), write(X), write('é')")
    assert both.getvalue() == "abctypedé"
    both.close()
    with contextlib.redirect_stdout(both), pytest.raises(ValueError, match="closed file"):
        pl.once("repeat, write(a), fail")


def test_functions_are_predicates(pl):
    pl.define("shout", 2, lambda word: word.upper())
    pl.define("even", 1, lambda n: n % 2 == 0)
    pl.define("code", 2, {"a": 1}.get)
    pl.define("natural", 1, lambda: itertools.count())
    pl.define("wrap", 2, lambda term: [term])
    assert pl.once("shout(hey, X)") == {"X": "HEY"}
    assert pl.once("shout(hey, no)") is None
    assert values(pl.query("member(_K, [a, b]), code(_K, X)")) == [1]
    assert values(pl.query("limit(3, (natural(X), even(X)))")) == [0, 2, 4]
    assert pl.once("wrap(f(X), [f(1)])") == {"X": 1}
    with pytest.raises(PrologError, match="shout/2 needs a value for argument 1"):
        pl.once("shout(_, _)")
    with pytest.raises(TypeError, match="must take"):
        pl.define("odd", 3, lambda: 1)


def test_a_generator_is_closed_by_a_cut(pl):
    events = []

    def digits():
        try:
            yield from range(10)
        finally:
            events.append("closed")

    pl.define("digit", 1, digits)
    assert pl.once("digit(X), X > 2") == {"X": 3}
    assert events == ["closed"]


def test_a_function_may_use_its_engine(pl):
    pl.define("child", 2, lambda parent: (it["X"] for it in pl.query("parent(P, X)", P=parent)))
    pl.consult(":- table below/2. below(A, B) :- below(A, C), child(C, B) ; child(A, B).")
    assert sorted(values(pl.query("below(ann, X)"))) == ["bob", "cy", "di", "eve"]
    pl.define("again", 1, lambda: pl.once("again(X)"))
    with pytest.raises(PrologError, match="more than 64 deep"):
        pl.once("again(_)")
    pl.define("own", 1, lambda: next(answers))
    answers = pl.query("own(_)")
    with pytest.raises(ValueError, match="running"):
        next(answers)


@pytest.mark.parametrize("error", [KeyError("k"), SystemExit(4)])
def test_an_exception_comes_back_as_itself(pl, error):
    def fail():
        raise error

    pl.define("boom", 0, fail)
    for run in (lambda: pl.once("findall(x, boom, _)"), lambda: pl.consult(":- boom.")):
        with pytest.raises(type(error)) as caught:
            run()
        assert caught.value is error


def test_a_stray_stop_iteration_is_not_the_end_of_the_answers(pl):
    pl.define("first", 2, lambda items: next(iter(items)))
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(pl.query("member(L, [[1], [], [2]]), first(L, X)"))


def test_prolog_catches_pythons_exceptions(pl):
    def throw(term):
        raise PrologError("thrown", term)

    pl.define("inverse", 2, lambda x: 1 / x)
    pl.define("up", 1, throw)
    caught = pl.once("catch(inverse(0, _), error(python_error(X, _), _), true)")
    assert caught == {"X": "ZeroDivisionError"}
    assert pl.once("catch(up(f(1)), X, true)") == {"X": Compound("f", [1])}


def test_an_engine_in_a_cycle_is_collected():
    def cycle():
        prolog = Prolog()
        prolog.define("own", 0, lambda: prolog)
        return weakref.ref(prolog)

    reference = cycle()
    gc.collect()
    assert reference() is None


def test_what_is_induced_prints_and_runs(pl):
    pos, neg = ["gp(ann, cy)", "gp(bob, eve)"], ["gp(ann, bob)", "gp(ann, eve)", "gp(cy, cy)"]
    program = pl.induce(pos=pos, neg=neg)
    assert "gp(A, B) :-\n    parent(A, C),\n    parent(C, B)." in str(program)
    assert values(pl.query("gp(ann, X)")) == ["cy", "di"]
    assert "parent(bob, di)" in str(pl.why("gp(ann, di)"))
    assert "fails" in str(pl.why("gp(di, ann)"))


@pytest.mark.parametrize("learner", ["smallest", "foil"])
def test_a_function_serves_as_background(learner):
    pl = Prolog(quiet=True)
    pl.define("even", 1, lambda n: n % 2 == 0)
    pl.induce([f"t({n})" for n in (2, 4, 8, 14)], [f"t({n})" for n in (1, 3, 9)], learner=learner)
    assert (pl.once("t(100)"), pl.once("t(5)")) == ({}, None)


def test_the_command_is_installed(checkout):
    command = Path(sys.executable).with_name("hornbeam")
    goal = "induce_tree(_), class_of([pat=none], C), write(C), halt(7)"
    words = [command, "-q", checkout / "examples/restaurant.pl", "-g", goal]
    run = subprocess.run(words, capture_output=True, check=False)
    assert (run.returncode, run.stdout) == (7, b"no")


def test_the_extras_are_optional():
    absent = "import sys; sys.modules.update(numpy=None, pandas=None, sklearn=None, IPython=None)"
    use = "import hornbeam; pl = hornbeam.Prolog(); pl.facts('p', [1]); print(pl.once('p(X)'))"
    assert subprocess.check_output([sys.executable, "-c", f"{absent}; {use}"]) == b"{'X': 1}\n"


def test_a_function_is_one_step_of_a_proof(pl):
    pl.define("double", 2, lambda n: 2 * n)
    assert str(pl.why("double(2, 4)")).strip() == "double(2, 4)"
    assert str(pl.why("double(2, 5)")).strip() == "double(2, 5) fails"


def test_clauses_replace_a_function(pl, capsys):
    pl.define("double", 2, lambda n: 2 * n)
    pl.consult("double(2, four). double(2, vier).")
    assert "double/2 replaces the function" in capsys.readouterr().err
    assert [it["X"] for it in pl.query("double(2, X)")] == ["four", "vier"]


def test_a_function_replaces_clauses(pl, capsys):
    pl.consult("double(2, four).")
    pl.define("double", 2, lambda n: 2 * n)
    assert "double/2 replaces the clauses" in capsys.readouterr().err
    pl.define("double", 2, lambda n: n + n)
    assert capsys.readouterr().err == ""
    assert list(pl.query("double(2, X)")) == [{"X": 4}]


def test_a_row_is_no_example(pl):
    with pytest.raises(TypeError, match="names no predicate"):
        pl.induce(pos=[("ann", "cy")], neg=[("bob", "ann")])


def test_a_query_that_waits_in_a_generator_of_its_owner_is_collected():
    closed = []

    class Owner:
        def __init__(self):
            prolog = Prolog()
            prolog.define("item", 1, self.items)
            self.answers = prolog.query("item(X)")

        def items(self):
            try:
                yield from (1, 2)
            finally:
                closed.append(True)

    assert next(Owner().answers) == {"X": 1}
    gc.collect()
    assert closed == [True]


@pytest.mark.parametrize(
    "goal", ["item(_)", "item(_), !", "catch((item(_), throw(up)), up, true), other"]
)
def test_a_generator_may_use_the_engine_as_it_is_closed(pl, goal):
    def items():
        try:
            yield from (1, 2)
        finally:
            pl.facts("closed", ["yes"])

    pl.define("item", 1, items)
    pl.define("other", 0, lambda: pl.once("closed(yes)") is not None)
    assert pl.once(goal) == {}
    assert values(pl.query("closed(X)")) == ["yes"]


@pytest.mark.filterwarnings("ignore:coroutine")
def test_a_test_that_has_not_run_does_not_pass(pl):
    def generator(_):
        yield from ()

    async def coroutine(_):
        return False

    async def both(_):
        yield False

    for function in (generator, coroutine, both, lambda it: filter(None, [it])):
        pl.define("check", 1, function)
        with pytest.raises(TypeError, match="check/1 is a test"):
            pl.once("check(0)")
    gc.collect()


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_does_not_wait_for_a_thread_that_it_lacks(pl):
    idle, entered, forked = Prolog(), threading.Event(), threading.Event()
    pl.define("hold", 0, lambda: entered.set() or forked.wait())

    def child():
        assert idle.once("X = 1") == {"X": 1}
        with pytest.raises(RuntimeError, match="forked"):
            pl.once("true", timeout=10)

    with ThreadPoolExecutor() as pool:
        held = pool.submit(pl.once, "hold")
        entered.wait()
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        forked.set()
    process.join()
    assert (held.result(), process.exitcode) == ({}, 0)
