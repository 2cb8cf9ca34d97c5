from estimation.dashboard.explore import Explore
from estimation.dashboard.live import show

show(Explore)
