import pytest
from threadpoolctl import threadpool_limits

import corefine


@pytest.fixture(scope="session")
def parser():
    from corefine.parse.parser import load_parser

    # As in the pipeline: on short texts, more BLAS threads only spin, and slow the other test process.
    with threadpool_limits(1):
        yield load_parser()


@pytest.fixture(scope="session")
def resolver():
    return corefine.load()


@pytest.fixture(scope="session")
def fast_resolver():
    return corefine.load(fast=True)


@pytest.fixture(scope="module", params=["resolver", "fast_resolver"])
def either(request):
    return request.getfixturevalue(request.param)
