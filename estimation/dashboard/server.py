"""Serves the dashboard together with its own websocket."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from streamlit.web.server.server_util import get_display_address, get_url

from estimation.dashboard.runtime.socket_host import SocketHost


def serve(host: str, port: int | None) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the pages inside the package; a clone has them beside it.
    site = package / "site" if (package / "site").is_dir() else package.parent
    sys.argv = [str(site / "app.py")]  # Streamlit looks for its settings beside the program
    app = st.App(site / "app.py", routes=[SocketHost().route], lifespan=_open_browser)
    app.run(config={"server.address": host} | ({"server.port": port} if port else {}))


@asynccontextmanager
async def _open_browser(_: st.App) -> AsyncIterator[None]:
    if not st.get_option("server.headless"):
        url = get_url(get_display_address(st.get_option("server.address")))
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield
