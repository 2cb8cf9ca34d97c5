"""What the lessons' pictures have in common."""

from estimation.charts.parts import OTHER

YOURS = OTHER._replace(dash="solid", symbol="circle")  # what the reader moves
MARGIN = {"l": 62, "r": 16, "t": 10, "b": 44}  # with room for numbers on the y axis
