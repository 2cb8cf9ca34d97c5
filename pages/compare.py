from estimation.dashboard.compare import Compare
from estimation.dashboard.live import show

show(Compare)
