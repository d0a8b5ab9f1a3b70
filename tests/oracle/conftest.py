import pytest

from peers.workspace import DATA


@pytest.fixture(autouse=True)
def needs_test_data():
    if DATA is None:
        pytest.skip("DRAGOMAN_TEST_DATA is not set")
