"""The pages of the dashboard, and where each is found."""

from typing import NamedTuple


class Route(NamedTuple):
    key: str
    title: str
    address: str

    @property
    def script(self) -> str:
        return f"pages/{self.key}.py"


EXPLORE = Route("explore", "Explore", "./")
COMPARE = Route("compare", "Compare", "./compare")
REGRESSION = Route("regression", "Regression", "./regression")
DENSITY = Route("density", "Density", "./density")
LESSONS = Route("lessons", "Lessons", "./lessons")
ROUTES = (EXPLORE, COMPARE, REGRESSION, DENSITY, LESSONS)
