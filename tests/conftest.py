import pytest
from threadpoolctl import threadpool_limits

import corefine


@pytest.fixture(scope="session", autouse=True)
def _no_waiting_for_the_disk():
    """No test cuts the power, and the tests write thousands of small files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.fsync", lambda _: None)
        yield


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


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    from browsers import Browser, find_programs

    if not all(find_programs(request.param)):
        pytest.skip(f"{request.param} or its driver is absent")
    with Browser(request.param) as started:
        started.faults, script = [], started.driver.script
        script.add_javascript_error_handler(lambda error: started.faults.append(error.text))
        script.add_console_message_handler(lambda m: m.level == "error" and started.faults.append(m.text))
        # The page's policy forbids the network, so an attempt shows as a violation.
        script.add_preload_script(
            "() => addEventListener('securitypolicyviolation', (event) => console.error(event.blockedURI))"
        )
        yield started


@pytest.fixture
def page(browser):
    """Fails the test on any script error, or request for anything but its own files."""
    from browsers import DESKTOP

    browser.faults.clear()
    browser.resize(DESKTOP)
    yield browser
    assert browser.faults == []
