from estimation.dashboard.density.page import DensityPage
from estimation.dashboard.runtime.streamlit_host import show

show(DensityPage())
