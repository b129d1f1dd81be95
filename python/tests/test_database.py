from decimal import Decimal

import pandas as pd
import pytest

from hornbeam import Prolog, PrologError


def shop(first, count):
    """Those who bought a toy have left. Nothing but a stated key joins the buyers."""
    ids = range(first, first + count)
    left = ["yes" if id % 3 == 0 else "no" for id in ids]
    customers = pd.DataFrame({"Has Left": left}, index=pd.Index(ids, name="id"))
    orders = [(id, "toy" if id % 3 == 0 else "book") for id in ids] + [(id, "tea") for id in ids]
    return {"Customers": customers, "orders": pd.DataFrame(orders, columns=["by", "item"])}


@pytest.mark.parametrize("learner", [None, "foil", "progol", "smallest"])
def test_each_learner_learns_a_column_through_a_stated_key(learner):
    pl = Prolog(quiet=True)
    pl.database(shop(0, 12), keys={"orders:by": "Customers"})
    assert "toy" in str(pl.induce(target="Customers:Has Left", learner=learner))
    pl.database(shop(100, 6), keys={("orders", "by"): ("Customers", "id")})
    answers = [pl.once("'Has Left'(Id, X)", Id=id)["X"] for id in range(100, 106)]
    assert answers == ["no", "no", "yes"] * 2


def test_frames_give_what_their_files_do(checkout):
    folder = checkout / "examples/gym"
    files, frames = Prolog(quiet=True), Prolog(quiet=True)
    files.load(folder)
    frames.database({path.stem: pd.read_csv(path) for path in sorted(folder.glob("*.csv"))})
    joins = list(files.query("reference(From, To)"))
    assert joins and list(frames.query("reference(From, To)")) == joins
    target = ("members", pd.read_csv(folder / "members.csv").columns[-1])
    assert str(frames.induce(target=target)) == str(files.induce(target=target))


def test_a_wrong_key_is_named():
    with pytest.raises(PrologError, match="buy"):
        Prolog(quiet=True).database(shop(0, 6), keys={"orders:buy": "Customers"})


def test_long_decimal_keys_stay_apart():
    pl, frames = Prolog(quiet=True), shop(10**18, 12)
    frames["Customers"].index = frames["Customers"].index.map(Decimal)
    frames["orders"]["by"] = frames["orders"]["by"].map(Decimal)
    pl.database(frames, keys={"orders:by": "Customers"})
    assert [it["By"] - 10**18 for it in pl.query("orders(By, toy)")] == [2, 5, 8, 11]
