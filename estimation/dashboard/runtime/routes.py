"""The pages of the dashboard."""

from typing import NamedTuple


class Page(NamedTuple):
    title: str
    script: str
    address: str


EXPLORE = Page("Explore", "pages/explore.py", "./")
COMPARE = Page("Compare", "pages/compare.py", "./compare")
DENSITY = Page("Density", "pages/density.py", "./density")
LESSONS = Page("Lessons", "pages/lessons.py", "./lessons")
PAGES = (EXPLORE, COMPARE, DENSITY, LESSONS)
