"""The live panel: one Streamlit component that holds a page's controls and charts."""

import asyncio
import threading
import time
import zlib
from concurrent.futures import wait
from functools import cache, partial
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components import v1, v2
from streamlit.components.v2.types import ComponentRenderer
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from estimation.dashboard.runtime.page import Page
from estimation.dashboard.runtime.protocol import Conversation, read_request
from estimation.dashboard.runtime.seats import SEATS, Seat, keep
from estimation.dashboard.runtime.socket_host import SocketHost

_BROWSER = Path(__file__).parent / "browser"
_PLOTLY = Path(plotly.__file__).parent / "package_data"
# Declaring looks its caller up in a cache of `inspect` that fails if a class arrives all at once.
_DECLARING = threading.Lock()
_KEY = "exchange"
_PATIENCE_SECONDS = 0.25  # quicker work shows no progress


def show(page: Page[Any]) -> None:
    """Run a page. A deep link can skip app.py, so everything that a page needs is set up here."""
    icon = (_BROWSER / "icon.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title=f"{page.route.title} · Priorlab", page_icon=icon, layout="wide")
    address = {key: value for key, value in st.query_params.items() if key in page.parameters}
    mount = _component()
    # The page is drawn outside the fragment: in a fast run of replies Streamlit can take the
    # fragment's own elements off the screen for a frame.
    mount(key="stage")
    run = get_script_run_ctx()
    assert run
    # Streamlit does not see what the socket's replies put in the address bar. When it reruns the
    # page for reasons of its own, it gives the last address that it knew.
    stale = st.session_state.get("known") == (page.route, address) and not run.is_history_navigation
    seat = SEATS.get(st.session_state.get("seat", ""))
    if not (seat and stale):
        (seat or _new_seat(run.session_id)).arrive(page, address)
    _exchange(page, mount)


def _new_seat(session_id: str) -> Seat:
    runtime = get_instance()
    loop = runtime._get_async_objs().eventloop
    seat = Seat(
        Conversation(has_socket=SocketHost.is_serving),
        is_taken=partial(runtime.is_active_session, session_id),
        on_leaving=partial(loop.call_soon_threadsafe, runtime.close_session, session_id),
    )
    # Streamlit holds only the key, so that the visitor's data go when the seat does.
    st.session_state["seat"] = seat.key
    return keep(seat, st.get_option("server.disconnectedSessionTTL"))


@st.fragment
def _exchange(page: Page[Any], mount: ComponentRenderer) -> None:
    if (seat := SEATS.get(st.session_state["seat"])) is None:
        st.rerun()
    started, bar = time.monotonic(), cache(st.empty)

    def show_progress(share: float, step: str) -> None:
        if time.monotonic() - started > _PATIENCE_SECONDS:
            bar().progress(min(max(share, 0.0), 1.0), step)

    request = read_request(st.session_state.get(_KEY, {}).get("request"))
    reply, address = seat.exchange(request, show_progress)
    if address is not None:
        st.session_state["known"] = page.route, address
        # Through Streamlit it also reaches the page that Community Cloud puts around ours.
        if address != st.query_params.to_dict():
            st.query_params.from_dict(address)
    if bar.cache_info().currsize:
        bar().empty()
    mount(key=_KEY, data=reply, on_request_change=lambda: None)
    if address is None:
        _wait_until_sent()


def _wait_until_sent() -> None:
    """A new run drops what the last left in Streamlit's queue, and in a drag one always waits."""
    runtime, run = get_instance(), get_script_run_ctx()
    assert run

    async def emptied() -> None:
        while (tab := runtime._session_mgr.get_active_session_info(run.session_id)) and (
            not tab.session._browser_queue.is_empty()
        ):
            await asyncio.sleep(0.002)

    # The reply reaches the queue through the event loop, so it is there before this looks.
    waiting = asyncio.run_coroutine_threadsafe(emptied(), runtime._get_async_objs().eventloop)
    wait([waiting], timeout=1)
    waiting.cancel()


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
