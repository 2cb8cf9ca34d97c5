"""The pages of the dashboard."""

from typing import NamedTuple


class Page(NamedTuple):
    title: str
    script: str
    address: str


EXPLORE = Page("Explore", "pages/explore.py", "./")
PAGES = (EXPLORE,)
