import pytest

from tests.web.serving import serving


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address
