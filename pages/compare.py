from estimation.dashboard.compare.page import Compare
from estimation.dashboard.runtime.streamlit_host import show

show(Compare())
