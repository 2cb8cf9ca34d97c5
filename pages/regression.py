from estimation.dashboard.regression.page import RegressionPage
from estimation.dashboard.runtime.streamlit_host import show

show(RegressionPage())
