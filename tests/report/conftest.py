import pytest
from annotated import write_results

from corefine.report.site import write_report


@pytest.fixture(scope="session")
def publish(tmp_path_factory):
    """Gives the `file://` address of a report of these findings."""

    def write(found, **options):
        folder = tmp_path_factory.mktemp("report")
        write_report(write_results(folder / "out", found, per_part=1000, **options), folder / "report")
        return (folder / "report/index.html").as_uri()

    return write
