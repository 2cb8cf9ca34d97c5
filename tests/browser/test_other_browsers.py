"""Open, drag, upload and Back in Firefox and WebKit, through WebDriver."""

import os
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from support.programs import program
from support.server import Server, free_port


@contextmanager
def firefox():
    advice = "conda-forge has the packages firefox and geckodriver."
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", advice)
    options.add_argument("-headless")
    # Its own background requests go to a port where nothing listens. Loopback is exempt.
    nowhere = f"127.0.0.1:{free_port()}"
    options.proxy = webdriver.Proxy({"httpProxy": nowhere, "sslProxy": nowhere})
    service = webdriver.FirefoxService(program("geckodriver", advice))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    advice = "Debian has the packages webkit2gtk-driver and xvfb."
    path, xvfb = program("WebKitWebDriver", advice), program("Xvfb", advice)
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


class Person:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        stale = [StaleElementReferenceException]
        return WebDriverWait(self.driver, 60, 0.1, stale).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def reads(self, name, text):
        self.until(lambda: self.find(f'[data-number="{name}"]').text == text)


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's, about itself
@pytest.mark.parametrize("start", [firefox, webkit])
def test_open_drag_upload_and_back(start, tmp_path):
    (file := tmp_path / "flips.csv").write_text("heads\n1\n0\n0\n0\n")
    with start() as driver, Server() as server:
        person = Person(driver)
        driver.set_window_size(1366, 860)
        driver.get(server.url)
        person.find("[data-channel=socket] .scatterlayer path.js-line")
        person.reads("map", "0.667")
        opening = driver.current_url

        slider = person.find('[name="prior.alpha"]')
        hand = webdriver.ActionChains(driver).click_and_hold(slider)
        hand.move_by_offset(20, 0).move_by_offset(slider.size["width"] // 2, 0).perform()
        person.reads("map", "0.9636")  # α = 100, so 106 / 110
        curve = person.find("path.curve")
        assert (
            driver.execute_script("return arguments[0].getBoundingClientRect().width", curve) > 500
        )
        webdriver.ActionChains(driver).release().perform()
        person.until(lambda: driver.current_url != opening)
        person.until(lambda: not driver.find_elements("css selector", "path.curve"))

        driver.back()
        person.reads("map", "0.667")

        person.find('[name="table:open"]').click()
        person.find('dialog[open] [name="file"]').send_keys(str(file))
        person.find('[name="table:use"]').click()
        person.reads("mle", "0.250")
