"""Behind the manual's nginx settings, and in a course page."""

import json
import re
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

from support.programs import program
from support.server import ROOT, Server, free_port
from support.visitor import Visitor

NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    {temporary}
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""


@pytest.fixture(scope="module")
def under_a_path(browser):
    with Server(base="priorlab") as server:
        yield server


@contextmanager
def proxy(server, folder, extra):
    manual = (ROOT / "docs/deploying.md").read_text(encoding="utf-8")
    locations = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1] + extra
    kinds, port = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"), free_port()
    (folder / "nginx.conf").write_text(
        NGINX.format(
            port=port,
            locations=locations.replace("8501", str(server.port)),
            temporary="".join(f"{kind}_temp_path {kind};" for kind in kinds),
        )
    )
    command = [program("nginx", "Debian has the package nginx-light."), "-e", "stderr"]
    with subprocess.Popen([*command, "-p", folder, "-c", "nginx.conf"]) as nginx:
        try:
            while nginx.poll() is None:
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/priorlab/"
        finally:
            nginx.terminate()


@pytest.mark.parametrize(
    ("extra", "channel"),
    [("", "socket"), ("location = /priorlab/live { return 404; }", "streamlit")],
    ids=["as in the manual", "without the socket"],
)
def test_behind_nginx(visit, under_a_path, tmp_path, extra, channel):
    with proxy(under_a_path, tmp_path, extra) as url:
        visitor = visit(url)
        visitor.page.wait_for_selector(f"[data-channel={channel}]")
        visitor.drag("prior.alpha", 0.45, 1)
        assert visitor.number("map") == pytest.approx(106 / 110, abs=1e-3)
        assert visitor.linked_scenario.prior.alpha == 100

        values = [1, 0, 0, 0] * 200_000  # past nginx's usual limit on an upload
        file = tmp_path / "many.json"
        file.write_text(json.dumps({"model": "binomial", "groups": [{"values": values}]}))
        visitor.control("scenario:open").set_input_files(file)
        assert visitor.settle().number("mle") == 0.25
        assert json.loads(visitor.download("scenario:save"))["groups"][0]["values"] == values
        visitor.go("compare")
        assert visitor.page.url.startswith(f"{url}compare")


def test_share_in_a_frame_on_the_same_host(new_page, visit, under_a_path):
    page, url = new_page(), under_a_path.url
    course = url.replace("priorlab/", "course.html")
    frame = f'<iframe src="{url}compare?embed=true" width="1300" height="720"></iframe>'
    page.route(course, lambda route: route.fulfill(body=frame, content_type="text/html"))
    page.goto(course)
    visitor = Visitor(page, page.frames[1]).arrive()
    visitor.view.wait_for_selector("[data-channel=socket]")
    visitor.type("prior.alpha", "5")
    assert "embed=true" in visitor.view.evaluate("location.search")
    visitor.click("share")
    link = visitor.control("share:address").input_value()
    assert link.startswith(f"{url}compare?s=")
    assert visit(link).typed("prior.alpha") == "5"
