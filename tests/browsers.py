"""The system's Chromium and Firefox, driven through Selenium. Each step waits for the page."""

import shutil
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# The programs that each browser needs, under their usual names.
PROGRAMS = {
    "chromium": (("chromium", "chromium-browser"), ("chromedriver",)),
    "firefox": (("firefox-esr", "firefox"), ("geckodriver",)),
}
DESKTOP, PHONE = (1280, 800), (360, 700)
# Either browser would start a process for nearly every page.
_CHROMIUM_OPTIONS = (
    "--headless --no-sandbox --disable-dev-shm-usage --disable-quic --disable-background-networking "
    "--disable-component-update --disable-sync --disable-smooth-scrolling --disable-gpu --disable-extensions "
    "--disable-software-rasterizer --disable-crash-reporter --disable-site-isolation-trials "
    "--disable-features=SpareRendererForSitePerProcess,RenderDocument,ProactivelySwapBrowsingInstance,"
    "BackForwardCache,PaintHolding,WebUIOmniboxPopup,WebUIOmniboxAimPopup"
)
_FIREFOX_PREFERENCES = {
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "general.smoothScroll": False,
    "ui.prefersReducedMotion": 1,
}
_PATIENCE_SECONDS = 20


def find_programs(name):
    """The browser and its driver. None stands for one that is absent."""
    return [next(filter(None, map(shutil.which, names)), None) for names in PROGRAMS[name]]


def data_folder(report):
    """Of the report at a `file://` address."""
    return Path(url2pathname(urlsplit(report).path)).parent / "data"


class Browser:
    def __init__(self, name):
        program, driver = find_programs(name)
        if name == "chromium":
            options, arguments = webdriver.ChromeOptions(), _CHROMIUM_OPTIONS.split()
            start, service = webdriver.Chrome, webdriver.ChromeService(driver)
        else:
            options, arguments = webdriver.FirefoxOptions(), ["-headless"]
            options.preferences.update(_FIREFOX_PREFERENCES)
            start, service = webdriver.Firefox, webdriver.FirefoxService(driver)
        options.binary_location, options.enable_bidi = program, True
        options.arguments.extend(arguments)
        self.driver = start(options=options, service=service)
        self._visits = count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.quit()

    def resize(self, size, scale=1):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle,
            viewport=dict(zip(("width", "height"), size, strict=True)),
            device_pixel_ratio=scale,
        )

    def open(self, url):
        """As from a pasted link: with a query of its own, nothing is left of the page before."""
        self.driver.get(urlsplit(url)._replace(query=str(next(self._visits))).geturl())
        self.find("h1")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait(self, observe, is_right=bool):
        seen = [None]

        def check(_):
            seen[0] = observe()
            return is_right(seen[0])

        try:
            WebDriverWait(self.driver, _PATIENCE_SECONDS, 0.03, [StaleElementReferenceException]).until(check)
        except TimeoutException:
            raise AssertionError(f"{self.driver.current_url} shows {seen[0]!r}") from None
        return seen[0]

    def find(self, selector, text=None):
        """The first such element, or the first whose text starts so."""
        script = (
            "return [...document.querySelectorAll(arguments[0])]"
            ".find((node) => node.textContent.startsWith(arguments[1]))"
        )
        return self.wait(lambda: self.run(script, selector, text or ""))

    def click(self, selector, text=None):
        """It is found anew if the page redraws it meanwhile."""

        def attempt():
            node = self.find(selector, text)
            if not self.is_in_sight(node):
                # The driver would put it at the window's edge, where the page's header lies over it.
                self.run("arguments[0].scrollIntoView({ block: 'center' })", node)
            node.click()
            return True

        self.wait(attempt)

    def button(self, label):
        return self.wait(lambda: self.driver.find_elements(By.CSS_SELECTOR, f'[aria-label="{label}"]'))[0]

    def hover(self, node):
        webdriver.ActionChains(self.driver, duration=0).move_to_element(node).perform()

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def fill(self, selector, *keys):
        """Type over what the field holds."""
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.press(*keys)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return self.run(script, selector)

    def shows(self, selector, texts):
        self.wait(lambda: self.texts(selector), lambda seen: seen == texts)

    def says(self, selector, words):
        """Only visible words count."""
        self.wait(
            lambda: self.run("return arguments[0].innerText", self.find(selector)), lambda t: words in t
        )

    def settled_scroll(self):
        """Firefox scrolls by a key from where it last drew the page."""
        frame = "await new Promise(requestAnimationFrame);"
        return float(self.run(f"return (async () => {{ {frame * 2} return scrollY }})()"))

    def box(self, node):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", node)

    def is_in_sight(self, node):
        """In the window, with nothing over it."""
        return self.run(
            "const { x, y, width, height } = arguments[0].getClientRects()[0];"
            "return arguments[0].contains(document.elementFromPoint(x + width / 2, y + height / 2))",
            node,
        )
