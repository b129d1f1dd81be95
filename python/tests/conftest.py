import os
from pathlib import Path

import pytest

from hornbeam import Prolog


@pytest.fixture
def pl():
    prolog = Prolog(quiet=True)
    prolog.consult("parent(ann, bob). parent(bob, cy). parent(bob, di). parent(cy, eve).")
    return prolog


@pytest.fixture
def checkout():
    return Path(os.environ.get("HORNBEAM_CHECKOUT", Path(__file__).parents[2]))
