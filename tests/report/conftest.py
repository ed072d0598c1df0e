import pytest
from annotated import write_results
from browsers import DESKTOP, PROGRAMS, Browser, find_programs

from corefine.report.site import write_report


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request):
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
    """Fails the test on any script error, or request for anything but the report."""
    browser.faults.clear()
    browser.resize(DESKTOP)
    yield browser
    assert browser.faults == []


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Gives the `file://` address of a report of these findings."""

    def write(found, **options):
        folder = tmp_path_factory.mktemp("report")
        write_report(write_results(folder / "out", found, per_part=1000, **options), folder / "report")
        return (folder / "report/index.html").as_uri()

    return write
