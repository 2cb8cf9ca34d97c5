"""The live panel: one Streamlit component that holds a page's controls and charts."""

import zlib
from functools import cache
from pathlib import Path

import plotly
import streamlit as st
from streamlit.components import v1, v2
from streamlit.components.v2.types import ComponentRenderer

from estimation.dashboard.conversation import Conversation
from estimation.dashboard.screen import Dialog, Screen, Visit

_BROWSER = Path(__file__).parent / "browser"
_PLOTLY = Path(plotly.__file__).parent / "package_data"
_KEY = "panel"


def show(kind: type[Screen]) -> None:
    """Run a page. A deep link can skip app.py, so everything that a page needs is set up here."""
    icon = (_BROWSER / "icon.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title=f"{kind.page.title} · Priorlab", page_icon=icon, layout="wide")
    conversation = st.session_state.setdefault("conversation", Conversation())
    address = {key: value for key, value in st.query_params.items() if key in kind.parameters}
    _panel(conversation, conversation.screen(kind, address), _component())


@st.fragment
def _panel(conversation: Conversation, screen: Screen, mount: ComponentRenderer) -> None:
    request = st.session_state.get(_KEY, {}).get("request")
    outcome = conversation.receive(screen, request)
    if isinstance(outcome, Visit):
        address = outcome.address or conversation.address_of(outcome.page)
        st.switch_page(outcome.page.script, query_params=address)
    reply = conversation.reply(screen)
    address = conversation.address(screen)
    if not screen.frames.dragging and address != st.query_params.to_dict():
        st.query_params.from_dict(address)
    mount(key=_KEY, data=reply, on_request_change=lambda: None)
    if isinstance(outcome, Dialog):
        outcome.show()


def _component() -> ComponentRenderer:
    """Serve our scripts and plotly.js as files. Only the few lines that load them go inline."""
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
