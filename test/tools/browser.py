"""Opens FIRE's pages in a headless Chromium that resolves no host name."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


class Browser(webdriver.Chrome):
    def open_page(self, page: Path, fragment: str = "") -> None:
        self.get("about:blank")
        self.get(f"{Path(page).resolve().as_uri()}#{fragment}")
        self.wait_until_rendered()

    def wait_until_rendered(self) -> None:
        """Waits until no element of the page has aria-busy set."""
        self.execute_async_script("""
            const check = () => document.querySelector('[aria-busy="true"]')
                ? requestAnimationFrame(check) : arguments[0]();
            requestAnimationFrame(() => setTimeout(check));""")

    def find_by_selector(self, selector: str):
        return self.find_element("css selector", selector)

    def get_texts(self, selector: str) -> list[str]:
        return self.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)", selector
        )

    def click_element(self, selector: str) -> None:
        self.find_by_selector(selector).click()
        self.wait_until_rendered()

    def press_keys(self, keys: str) -> None:
        webdriver.ActionChains(self).send_keys(keys).perform()
        self.wait_until_rendered()

    def set_color_scheme(self, scheme: str) -> None:
        self.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )

    def resize_viewport(self, width: int, height: int, scale: float = 1) -> None:
        self.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False},
        )

    def read_console_messages(self) -> list[str]:
        """Returns the console messages since the last call, such as script errors or blocked requests."""
        return [entry["message"] for entry in self.get_log("browser")]


@contextlib.contextmanager
def open_chromium() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home_directory:
        options = webdriver.ChromeOptions()
        for flag in [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--remote-debugging-pipe",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={home_directory}/profile",
        ]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        service = Service("/usr/bin/chromedriver", env={"HOME": home_directory, "PATH": os.defpath})
        with Browser(service=service, options=options) as browser:
            browser.set_script_timeout(120)
            browser.resize_viewport(1360, 860)
            yield browser
