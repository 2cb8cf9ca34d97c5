"""Each way of running Priorlab, in an environment that holds only what that way installs."""

import shutil
import subprocess
import sys
import venv

import pytest

from support.server import ROOT, STREAMLIT, Server
from support.visitor import Visitor


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def clone(browser, tmp_path_factory):
    """The working tree as a repository of its own, without what git ignores."""
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("These tests need git, and a clone.")
    folder = tmp_path_factory.mktemp("clone")
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Snapshot"]):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def programs(clone, tmp_path_factory):
    """The programs folder of a new environment with requirements.txt and nothing else."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if sys.platform == "win32" else "bin")
    run(programs / "pip", "install", "--no-compile", "-r", clone / "requirements.txt")
    return programs


def assert_it_is_live(visitor):
    before = visitor.curves
    visitor.drag("prior.alpha", 0.45, 1)
    assert visitor.curves != before
    assert visitor.number("map") == pytest.approx(106 / 110, abs=1e-3)
    assert visitor.linked_scenario.prior.alpha == 100
    assert (
        visitor.view.evaluate("getComputedStyle(document.querySelector('.priorlab')).color")
        == "rgb(27, 34, 51)"
    )
    for page in ("compare", "density", "lessons"):
        visitor.go(page)


def test_streamlit_run_in_a_clone(visit, clone, programs):
    with Server([programs / "python", *STREAMLIT[1:], "--server.port"], folder=clone) as server:
        assert_it_is_live(visit(server.url))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_priorlab_outside_the_checkout(visit, clone, programs, tmp_path, source):
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, clone)
        [package] = tmp_path.glob("*.whl")
    run(programs / "pip", "install", package)
    try:
        with Server([programs / "priorlab", "--port"], folder=tmp_path) as server:
            assert_it_is_live(visit(server.url))
    finally:
        run(programs / "pip", "uninstall", "--yes", "priorlab")


def test_under_a_sub_path_and_inside_an_iframe(new_page):
    with Server(base="course/week-3") as server:
        page = new_page()
        course = server.url.replace("course/week-3/", "syllabus")
        embed = f'<iframe src="{server.url}?embed=true" width="1300" height="720"></iframe>'
        page.route(course, lambda route: route.fulfill(body=embed, content_type="text/html"))
        page.goto(course)
        assert_it_is_live(Visitor(page, page.frames[1]).arrive())
