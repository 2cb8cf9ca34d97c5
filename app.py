import streamlit as st

from estimation.dashboard.runtime.routes import ROUTES

pages = [st.Page(route.script, title=route.title, default=route is ROUTES[0]) for route in ROUTES]
st.navigation(pages, position="hidden").run()
