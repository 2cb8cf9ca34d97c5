"""Programs that some tests need, and that pip cannot install."""

import os
import shutil

import pytest


def missing(reason):
    """Skip the test; but in CI nothing may skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, advice):
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    return shutil.which(name, path=path) or missing(f"{name} was not found. {advice}")
