from estimation.dashboard.density.page import DensityPage
from estimation.dashboard.live import show

show(DensityPage)
