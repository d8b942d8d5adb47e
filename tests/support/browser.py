"""Headless Chromium and Firefox, both driven by Selenium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
CHROMIUM_FLAGS = [
    *("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-gpu", "--disable-quic"),
    *("--no-first-run", "--disable-background-networking", "--disable-component-update"),
]
# It runs before each page's own script.
WATCH = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""


def start(name):
    """Both programs are named, so Selenium downloads nothing."""
    program, driver = map(shutil.which, PROGRAMS[name])
    if not (program and driver):
        stop = pytest.fail if os.environ.get("C45_REQUIRE_BROWSERS") else pytest.skip
        stop(f"These tests need {' and '.join(PROGRAMS[name])}.")
    is_chromium = name == "chromium"
    options = webdriver.ChromeOptions() if is_chromium else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    for flag in CHROMIUM_FLAGS if is_chromium else ["-headless"]:
        options.add_argument(flag)
    if is_chromium:
        return webdriver.Chrome(options, webdriver.ChromeService(driver))
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Tab:
    """The few things that the tests do in a browser. Elements are named by CSS selectors."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script
        driver.set_script_timeout(120)
        driver.script.add_preload_script(function_declaration=WATCH)

    def open(self, file, width=1200, height=800):
        self.resize(width, height)
        self.driver.get(file.as_uri())
        return self

    def resize(self, width, height):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def settle(self):
        """Wait until scrolling and resizing have been drawn."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.find(selector).click()

    def press(self, name):
        self.driver.find_element(By.XPATH, f"//button[.='{name}']").click()

    def text(self, selector):
        return self.find(selector).text

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)
