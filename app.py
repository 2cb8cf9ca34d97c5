import streamlit as st

from estimation.dashboard.runtime.routes import PAGES

pages = [st.Page(page.script, title=page.title, default=page is PAGES[0]) for page in PAGES]
st.navigation(pages, position="hidden").run()
