"""Open, Save and Share, for a regression."""

from estimation import links
from estimation.dashboard import widgets
from estimation.dashboard.regression.study import Study
from estimation.dashboard.runtime.effects import Download, Visit
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.runtime.routes import REGRESSION
from estimation.dashboard.widgets.toolbar import file_tools, ways_to_share
from estimation.file_limits import BROWSER_LIMIT
from estimation.regression.scenario import RegressionScenario
from estimation.scenario.heading import Heading


def toolbar(study: Study, screen: Screen[Study]) -> Child:
    def save() -> Download | Study:
        if study.problem:
            return study.saying(f"Nothing was saved. {study.problem}")
        could_fit = len("0.0,") * (study.data.x.size + len(study.data)) < BROWSER_LIMIT
        if not could_fit or len((text := study.scenario.to_json()).encode()) > BROWSER_LIMIT:
            return study.saying(
                "Nothing was saved: with all its rows, the file would be too large to open here. "
                "Keep the table instead."
            )
        return Download("regression.json", "application/json", text)

    return file_tools(save, lambda: _share(study, screen.url), screen.chrome)


def _share(study: Study, page_url: str) -> Child:
    from estimation.sharing import regression as sharing  # loads Plotly's figure classes

    if study.problem:
        return widgets.hint(f"Nothing can be shared yet. {study.problem}")
    url = f"{page_url}?{links.PARAMETER}={study.link}" if study.link else None
    story, file = study.story, study.table.source.file.name if study.table else None
    heading = (
        Heading(story.question, story.story) if story else sharing.heading_of(study.draft, file)
    )
    held = "The link, the report and the code hold your file's rows." * study.private
    return ways_to_share(
        url,
        sharing.NEEDS_FILE if sharing.needs_file(study.draft) else held,
        lambda kind: (sharing.numbers if kind == "numbers" else sharing.predictions)(study.result),
        lambda: sharing.report(study.result, url, heading),
        sharing.python_code(study.draft),
    )


def visit(scenario: RegressionScenario, tab: str = "") -> Visit:
    """Open a scenario from another page."""
    return Visit(REGRESSION, {links.PARAMETER: links.encode_regression(scenario) or "", "tab": tab})
