"""The dialog that takes in a file or pasted cells. Streamlit's uploader does the transfer."""

from collections.abc import Callable

from estimation.dashboard.runtime.page import Dialog


def ask_for_table(accept: Callable[[bytes, str], object]) -> Dialog:
    """`accept` gets the content and its name."""
    import streamlit as st  # only here, so that screens run in tests without a server

    @st.dialog("Open a table")
    def show() -> None:
        st.caption("Your data stay in this tab's memory on the server. Nothing is written to disk.")
        file = st.file_uploader("CSV, TSV, plain text or Excel", max_upload_size=50)
        with st.form("cells", border=False):
            cells = st.text_area("Or paste cells from a spreadsheet", height=140)
            pasted = st.form_submit_button("Read these cells") and cells.strip()
        if file or pasted:
            accept(*((file.getvalue(), file.name) if file else (cells.encode(), "Pasted cells")))
            st.rerun()

    return Dialog(show)
