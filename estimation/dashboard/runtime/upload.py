"""The dialog that takes in a file or pasted cells. Streamlit's uploader does the transfer."""

from collections.abc import Callable

import streamlit as st

from estimation.dashboard.runtime.effects import Upload


@st.dialog("Open a table")
def ask_for_file(accept: Callable[[Upload], object]) -> None:
    st.caption("Your data stay in this tab's memory on the server. Nothing is written to disk.")
    file = st.file_uploader("CSV, TSV, plain text, Excel or Parquet")
    with st.form("cells", border=False):
        cells = st.text_area("Or paste cells from a spreadsheet", height=140)
        pasted = st.form_submit_button("Read these cells") and cells.strip()
    if file or pasted:
        accept(Upload(file.name, file.getvalue()) if file else Upload("Pasted cells", cells))
        st.rerun()
