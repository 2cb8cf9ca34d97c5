"""The live panel: one Streamlit component that holds a page's controls and charts."""

import threading
import time
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components import v1, v2
from streamlit.components.v2.types import ComponentRenderer

from estimation.dashboard.runtime.page import Page
from estimation.dashboard.runtime.protocol import Conversation
from estimation.dashboard.runtime.upload import ask_for_file

_BROWSER = Path(__file__).parent / "browser"
_PLOTLY = Path(plotly.__file__).parent / "package_data"
# Declaring looks its caller up in a cache of `inspect` that fails if a class arrives all at once.
_DECLARING = threading.Lock()
_KEY = "exchange"
# Streamlit sends its queue every 5 ms, and a new run drops what the last one left in it. During a
# drag the next run is always waiting, so without this pause most replies would never leave.
_FLUSH_SECONDS = 0.006
_PATIENCE_SECONDS = 0.25  # quicker work shows no progress


def show(page: Page[Any]) -> None:
    """Run a page. A deep link can skip app.py, so everything that a page needs is set up here."""
    icon = (_BROWSER / "icon.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title=f"{page.route.title} · Priorlab", page_icon=icon, layout="wide")
    conversation = st.session_state.setdefault("conversation", Conversation())
    address = {key: value for key, value in st.query_params.items() if key in page.parameters}
    mount = _component()
    # The page is drawn outside the fragment: in a fast run of replies Streamlit can take the
    # fragment's own elements off the screen for a frame.
    mount(key="stage")
    conversation.arrive(page, address)
    _exchange(conversation, mount)


@st.fragment
def _exchange(conversation: Conversation, mount: ComponentRenderer) -> None:
    started, bar = time.monotonic(), cache(st.empty)

    def show_progress(share: float, step: str) -> None:
        if time.monotonic() - started > _PATIENCE_SECONDS:
            bar().progress(min(max(share, 0.0), 1.0), step)

    session = conversation.session
    session.url, session.progress = st.context.url or "", show_progress
    request = st.session_state.get(_KEY, {}).get("request")
    wants_file = conversation.receive(request)
    reply = conversation.reply()
    address = session.address
    if not session.dragging and address != st.query_params.to_dict():
        st.query_params.from_dict(address)
    if bar.cache_info().currsize:
        bar().empty()
    mount(key=_KEY, data=reply, on_request_change=lambda: None)
    if wants_file:
        ask_for_file(session.apply)
    elif session.dragging:
        time.sleep(_FLUSH_SECONDS)


def _component() -> ComponentRenderer:
    """Serve our scripts and plotly.js as files. Only the few lines that load them go inline."""
    with _DECLARING:
        folders = {
            "OURS": v1.declare_component(f"browser_{_version()}", path=_BROWSER),
            "PLOTLY": v1.declare_component(f"plotly_{plotly.__version__}", path=_PLOTLY),
        }
    loader = (_BROWSER / "loader.js").read_text(encoding="utf-8")
    for placeholder, folder in folders.items():
        loader = loader.replace(placeholder, folder.name)
    return v2.component("priorlab_panel", js=loader, isolate_styles=False)


@cache
def _version() -> int:
    """Browsers keep these files for long, so their address must change when they do."""
    return zlib.crc32(b"".join(file.read_bytes() for file in sorted(_BROWSER.iterdir())))
