"""The dashboard as a real server on loopback."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.address", "127.0.0.1")
# What starts a server whose pages use each channel.
CHANNELS = {
    "socket": (sys.executable, "-m", "estimation", "serve", "--port"),
    "streamlit": (*STREAMLIT, "--server.port"),
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`command` is completed with the port. A closed tab's data stay for `kept_seconds`."""

    def __init__(self, command=CHANNELS["socket"], *, folder=ROOT, base="", kept_seconds=120):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/{base}{'/' * bool(base)}"
        self._command, self._folder = [*map(str, command), str(self.port)], folder
        settings = {
            "STREAMLIT_SERVER_HEADLESS": "true",
            "STREAMLIT_LOGGER_LEVEL": "warning",
            "STREAMLIT_SERVER_BASE_URL_PATH": base,
            "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(kept_seconds),
        }
        self._environment = os.environ | settings | {"PYTHONPATH": ""}

    def start(self):
        self.process = subprocess.Popen(
            self._command, cwd=self._folder, env=self._environment, stdout=subprocess.DEVNULL
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(f"{self.url}_stcore/health", timeout=2).close()
            except OSError:
                time.sleep(0.05)
            else:
                return self
        self.stop()
        raise RuntimeError("The server did not start.")

    def stop(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
