"""Remake docs/report.png from the examples. It needs Chromium and chromedriver, as the tests do."""

import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from browsers import DESKTOP, Browser  # noqa: E402

COREFINE = Path(sys.executable).with_name("corefine")

with TemporaryDirectory() as scratch, Browser("chromium") as page:
    out, report = Path(scratch, "out"), Path(scratch, "report")
    subprocess.run([COREFINE, "resolve", "examples", "-o", out, "--workers", "1"], check=True, cwd=ROOT)
    subprocess.run([COREFINE, "report", out, "-o", report], check=True)
    page.resize(DESKTOP, scale=1.5)
    page.open(f"{(report / 'index.html').as_uri()}#doc=museum-news.txt")
    page.click("mark.empty")
    page.hover(page.find("mark", "She"))
    picture = page.driver.browsing_context.capture_screenshot(context=page.driver.current_window_handle)
    (ROOT / "docs/report.png").write_bytes(b64decode(picture))
