"""Debian's Firefox and WebKit, each through its own driver. They ask only loopback for anything."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

NOWHERE = 9  # A closed port on loopback. As the proxy, it gets all background requests.


class Engine:
    """Both drivers have the calls that are used here."""

    def __init__(self, driver, go, wait):
        self.go, self._driver, self._wait = go, driver, wait

    def script(self, code):
        return self._driver.execute_script(code)

    def until(self, expression):
        return self._wait(self._driver, 30).until(lambda _: self.script(f"return {expression}"))

    def find(self, selector):
        self.until(f"document.querySelector('{selector}') !== null")
        return self._driver.find_element("css selector", selector)


@contextmanager
def firefox(folder):
    from marionette_driver import Wait
    from marionette_driver.marionette import Marionette

    prefs = {"network.proxy.type": 1, "network.dns.disablePrefetch": True, "network.trr.mode": 5}
    prefs |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    prefs |= {"network.connectivity-service.enabled": False}
    prefs |= {"browser.aboutwelcome.enabled": False, "browser.startup.page": 0}
    prefs |= {"datareporting.policy.dataSubmissionEnabled": False}
    for scheme in ("http", "ssl"):
        prefs |= {f"network.proxy.{scheme}": "127.0.0.1", f"network.proxy.{scheme}_port": NOWHERE}
    (profile := folder / "profile").mkdir()
    prefs["marionette.port"] = 0  # Any free one. Firefox writes it into the profile.
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in prefs.items())
    (profile / "user.js").write_text("\n".join(lines))
    # Marionette's own launcher runs Python after a fork, which can crash beside gRPC's threads.
    command = ["firefox-esr", "--marionette", "--headless", "--no-remote", "--profile", profile]
    env, port = os.environ | {"HOME": str(folder)}, profile / "MarionetteActivePort"
    with (
        (folder / "firefox.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=env) as browser,
    ):
        try:
            Wait(None, 90).until(lambda _: port.exists() and port.read_text())
            driver = Marionette("127.0.0.1", int(port.read_text()))
            driver.start_session()
            try:
                yield Engine(driver, driver.navigate, Wait)
            finally:
                driver.delete_session()
        finally:
            browser.kill()


@contextmanager
def webkit(folder):
    from selenium import webdriver
    from selenium.webdriver.support.wait import WebDriverWait

    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            env |= dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{NOWHERE}")
            env |= {"no_proxy": "127.0.0.1,localhost", "HOME": str(folder)}
            env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # Mesa's software renderer can crash it.
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
            options.add_argument("--automation")
            options.ignore_local_proxy_environment_variables()
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(options=options, service=service) as driver:
                yield Engine(driver, driver.get, WebDriverWait)
        finally:
            screen.terminate()
