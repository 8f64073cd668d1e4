import pytest

from support import CORES, simulate


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def central(tmp_path_factory):
    """23 events like CBM's central collisions, with truth."""
    return simulate(tmp_path_factory.mktemp("samples") / "central.h5", 23)


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """37 events of a few rings each, in cm, with truth."""
    return simulate(tmp_path_factory.mktemp("samples") / "small.h5", 37, "--config", "mrich")


@pytest.fixture
def two_cores():
    if CORES < 2:
        pytest.skip("needs two cores")
