from estimation.dashboard.lessons.page import Lessons
from estimation.dashboard.live import show

show(Lessons)
