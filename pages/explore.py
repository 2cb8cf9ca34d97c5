from estimation.dashboard.explore.page import Explore
from estimation.dashboard.runtime.streamlit_host import show

show(Explore())
