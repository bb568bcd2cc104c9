import os
import socket
import sys
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

NAME = "<img src=x onerror=alert(1)> & </script>"


@pytest.fixture
def browser():
    tools = Path(sys.prefix) / "bin"
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.binary_location = str(tools / "FirefoxApp/firefox")
    with socket.socket() as dead_end:
        # Whatever the browser asks of the network goes to this socket, which never listens.
        dead_end.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{dead_end.getsockname()[1]}"
        options.proxy = webdriver.Proxy({"httpProxy": address, "sslProxy": address})
        libraries = os.environ | {"LD_LIBRARY_PATH": str(tools.parent / "lib")}
        service = webdriver.FirefoxService(str(tools / "geckodriver"), env=libraries)
        with webdriver.Firefox(options, service) as firefox:
            yield firefox


def test_the_report_works_offline_and_keeps_names_as_text(genz, browser, tmp_path):
    (tmp_path / "world.toml").write_text(
        f'kind = "grid"\nmap = "@.a.b"\nlegend = {{a = "{NAME}", b = "b"}}'
    )
    (tmp_path / "tasks.txt").write_text(f'published = success 0.75\nF("{NAME}" & F b)')
    (tmp_path / "study.toml").write_text(
        f'title = "{NAME}"\nworlds = "world.toml"\nsuites = "tasks.txt"\npreset = "quick"\n'
        f'episodes = 5\n[[settings]]\nname = "{NAME}"\nset = {{decisions = 2e5}}'
    )
    genz("study", "study.toml", "--out", "out")
    browser.get((tmp_path / "out/report.html").as_uri())

    def every(selector):
        return browser.find_elements(By.CSS_SELECTOR, selector)

    assert browser.title == every("h1")[0].text == NAME
    assert [cell.text for cell in every("td")][2:8] == [NAME, "1", "1.000", "0.000", "4.00", "0.75"]
    assert NAME in every("summary")[0].text
    assert every("img, [src], [href]") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert [line.rect["width"] > 100 for line in every("polyline")] == [True, True]

    states, places = [], []
    for _ in range(5):
        states.append(every(".current")[0].get_attribute("data-state"))
        places.append(
            browser.execute_script(
                "return arguments[0].parentNode.getScreenCTM().e", every("[data-positions]")[0]
            )
        )
        every("input")[0].send_keys(Keys.RIGHT)
    assert states == ["0", "0", "1", "1", "2"]
    assert places == sorted(set(places))
