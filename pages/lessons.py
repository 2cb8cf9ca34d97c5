from estimation.dashboard.lessons.page import Lessons
from estimation.dashboard.runtime.streamlit_host import show

show(Lessons())
