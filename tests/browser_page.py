"""Headless Chromium, and Neo4j Browser in it, for tests and for the pictures in the docs."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

READY_QUERIES = dict(
    re.findall(
        r"^#+ ([^\n]+)\n[^#]*?```cypher\n(.*?)```",
        (Path(__file__).parents[1] / "docs" / "neo4j.md").read_text(encoding="utf-8"),
        re.MULTILINE | re.DOTALL,
    )
)
"""By the heading that each stands under."""

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1100,900"
)


class BrowserPage:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return WebDriverWait(self.driver, 120).until(
            lambda page: page.find_elements(By.CSS_SELECTOR, selector)
        )

    def draw(self, cypher):
        """Paste a query, and return the captions of the nodes that Browser draws."""
        self.find(".monaco-editor")[0].click()
        self.driver.execute_cdp_cmd("Input.insertText", {"text": " ".join(cypher.split())})
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
        return {node.get_attribute("textContent").strip() for node in self.find("svg g.node")}


@contextmanager
def chromium():
    """It logs its console and its requests, and can resolve no name."""
    options = webdriver.ChromeOptions()
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    options.binary_location = shutil.which("chromium") or "chromium"
    # Browser would fetch fonts and news from the web.
    for flag in [*_FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")
    ) as driver:
        yield driver


@contextmanager
def logged_in(server):
    with chromium() as driver:
        page = BrowserPage(driver)
        driver.get(server.browser)
        page.find("[data-testid=username]")[0].send_keys(server.username)
        page.find("[data-testid=password]")[0].send_keys(Path(server.password_file).read_text())
        page.find("[data-testid=connect]")[0].click()
        WebDriverWait(driver, 120).until(lambda _: "You are connected" in page.find("body")[0].text)
        yield page
