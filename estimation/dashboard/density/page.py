"""The Density page."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from estimation import tables
from estimation.dashboard import widgets
from estimation.dashboard.density.classification import Classification
from estimation.dashboard.density.dataset import Dataset
from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.fits import Fits
from estimation.dashboard.density.methods import BANDWIDTH, METHODS, PRIOR_STRENGTH
from estimation.dashboard.density.missing import Missing
from estimation.dashboard.density.outliers import Outliers
from estimation.dashboard.density.quantisation import Quantisation
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import View
from estimation.dashboard.importer.source import Source
from estimation.dashboard.runtime.elements import Child, Download, Element, element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.runtime.routes import DENSITY
from estimation.dashboard.runtime.upload import ask_for_table
from estimation.dashboard.widgets.entries import Context, Entry
from estimation.errors import InputError
from estimation.formatting import counted

_VIEWS: dict[str, type[View]] = {
    "fits": Fits,
    "outliers": Outliers,
    "missing": Missing,
    "quantisation": Quantisation,
    "classification": Classification,
}
_TABLE = "table"  # the tab that shows the file itself
_OWN = "own"  # the user's table, among the examples


class DensityPage(Screen):
    page = DENSITY
    parameters = (
        *("example", "columns", "axes", "tab", "method", "bandwidth", "prior_strength"),
        *("threshold", "hide", "k", "classes"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._own: Dataset | None = None
        self._dataset: Dataset
        self._views: dict[str, View]
        self._settings = {
            "bandwidth": Entry(BANDWIDTH, None),
            "prior_strength": Entry(PRIOR_STRENGTH, None),
        }
        self.open({})

    def open(self, address: dict[str, str]) -> None:
        """Whatever the address lacks or misnames is left at its default."""
        example = address.get("example", "")
        self._choose(example if example in EXAMPLES else next(iter(EXAMPLES)))
        if "columns" in address:
            names = dict.fromkeys(filter(None, address["columns"].split(" ")))
            self._dataset = Dataset(self._dataset.source, list(names))
        self._dataset.axes = address.get("axes", "").split(" ")
        self._tab = tab if (tab := address.get("tab", "")) in (*_VIEWS, _TABLE) else "fits"
        self._method = method if (method := address.get("method", "")) in METHODS else "mixture"
        for name, entry in self._entries():
            if name in address:
                entry.type(address[name])
        for view in self._views.values():
            view.picked = {key: address[key] for key in view.picks if key in address}

    def address(self) -> dict[str, str]:
        if self._example == _OWN:
            return {}  # even the names of a user's columns stay out of links
        dataset = self._dataset
        return {
            "example": self._example,
            "columns": " ".join(dataset.columns),
            **({"axes": " ".join(dataset.shown)} if len(dataset.columns) > 2 else {}),
            "tab": self._tab,
            "method": self._method,
            **{name: f"{entry.value:.15g}" for name, entry in self._entries()},
            **{key: name for view in self._views.values() for key, name in view.picked.items()},
        }

    def _entries(self) -> Iterator[tuple[str, Entry]]:
        yield from self._settings.items()
        for view in self._views.values():
            yield from view.entries.items()

    def _choose(self, key: str) -> None:
        self._example = key
        if key == _OWN and self._own:
            self._dataset = self._own
        else:
            example = EXAMPLES[key]
            self._dataset = Dataset(Source(example.content, example.file, self), example.columns)
        self._views = {name: kind() for name, kind in _VIEWS.items()}
        self._settings["bandwidth"].set(1)
        self._settings["prior_strength"].set(50)

    def take_table(self, content: bytes, name: str) -> None:
        self._own, self._tab = Dataset(Source(content, name, self)), _TABLE
        self._choose(_OWN)

    def render(self) -> Child:
        view = self._views.get(self._tab)
        study, results = None, None
        try:
            study = self._dataset.study(self._settings, self)
            if view:
                view.suggest(study, self._example != _OWN)
                results = self._results(view, study)
        except InputError as error:
            problem = error.message
        else:
            problem = ""
        if view is None:
            results = self._table(study, problem)
        elif problem:
            results = widgets.notice(problem)
        sections = (
            [self._fit_controls(view), self._use_controls(view, study)]
            if view
            else [self._file_controls()]
        )
        return element(
            ".bench.density",
            element(
                ".controls", self._data_controls(), sections, role="group", aria_label="Controls"
            ),
            element("section.results", self._tabs(), results, aria_label="Results"),
        )

    def _data_controls(self) -> Child:
        titles = {key: example.title for key, example in EXAMPLES.items()}
        titles |= {_OWN: self._own.source.name} if self._own else {}
        picker = widgets.select("example", "Data", titles, self._example, self._choose)
        story = "Your table stays out of the link."
        open_table = widgets.button(
            "table:open", "Open a table…", lambda: ask_for_table(self.take_table), "quiet"
        )
        return [
            element(
                "section.pickers",
                widgets.labelled("Data", picker),
                widgets.hint(story if self._example == _OWN else EXAMPLES[self._example].story),
            ),
            element(
                "section.likelihood",
                element(".spread", element("h2", "Columns"), open_table),
                self._dataset.controls(),
            ),
        ]

    def _file_controls(self) -> Element:
        controls = self._dataset.source.controls() if self._example == _OWN else None
        return element(
            "section",
            element("h2", "How to read the file"),
            controls or widgets.hint("Open a table of your own to set this."),
        )

    def _fit_controls(self, view: View) -> Element:
        titles = {key: method.title for key, method in METHODS.items()}
        choose = partial(setattr, self, "_method")
        sliders = [
            element(
                ".part",
                self._settings[method.setting].control(method.setting, Context())
                if isinstance(view, Fits) or key == self._method
                else None,
                style=f"--hue: {method.style.colour}",
            )
            for key, method in METHODS.items()
            if method.setting
        ]
        picker = widgets.select("method", "Fit to use", titles, self._method, choose)
        return element(
            "section.posterior",
            element("h2", "Density"),
            widgets.labelled("Fit to use", picker),
            sliders,
        )

    def _use_controls(self, view: View, study: Study | None) -> Element:
        controls = element(".part", view.controls(study) if study else None)
        return element("section", element("h2", view.title), controls, widgets.hint(view.purpose))

    def _tabs(self) -> Element:
        titles = {key: view.title for key, view in _VIEWS.items()} | {_TABLE: "Table"}
        buttons = [
            widgets.button(
                f"tab:{key}",
                title,
                partial(setattr, self, "_tab", key),
                aria_expanded=str(key == self._tab).lower(),
            )
            for key, title in titles.items()
        ]
        return element(".tabs", buttons)

    def _results(self, view: View, study: Study) -> Child:
        if len(study.names) < view.fewest_columns:
            more = len(study.table.numeric_columns) > 1
            widen = widgets.button("columns:more", "Add columns", self._dataset.widen, "primary")
            return [
                element(
                    "p.verdict",
                    "A value is filled from the rest of its row, so this needs a second column.",
                ),
                element(".row", widen if more else None),
            ]
        finding = view.find(study, METHODS[self._method])
        notes = list(dict.fromkeys(finding.notes))
        if len(study.names) > 2:
            notes.append(f"The numbers use all {len(study.names)} columns; the chart shows two.")
        if outside := finding.plane.outside:
            notes.append(f"The chart leaves out {counted(outside, 'far row')}.")
        download = widgets.button(
            "download", "Download the table with these results", partial(self._download, view)
        )
        sentence = (
            "Let go of the slider to update the results." if study.behind else finding.sentence
        )
        return [
            element(
                "p.verdict" if study.behind else "p.verdict.decided",
                sentence,
                data_number="sentence",
            ),
            element(".stack.warnings", map(widgets.notice, study.warnings)),
            element(".main", widgets.chart(finding.figure), name=f"chart:{self._tab}"),
            element(".findings.stack", finding.aside, element(".row.backstage", download)),
            widgets.notes(notes),
        ]

    def _download(self, view: View) -> Download | None:
        try:
            study = self._dataset.study(self._settings, self)
            added = view.new_columns(study, METHODS[self._method])
        except InputError:
            return None  # the next drawing meets the same error, and shows it
        table = study.table
        self.progress(0.9, "Writing the table")
        text = tables.write_csv(
            [*table.columns, *added],
            [*map(table.text, table.columns), *added.values()],
            decimal=table.layout.decimal,
        )
        return Download.spreadsheet(f"{PurePath(table.name).stem}-{self._tab}", text)

    def _table(self, study: Study | None, problem: str) -> Child:
        source = self._dataset.source
        notes = []
        if (table := source.table) is not None:
            notes = [f"Left out, {reason}: {count:,}." for reason, count in table.left_out.items()]
            notes += [*table.notes, *(study.notes if study else ())]
        warnings = study.warnings if study else [problem] * (problem != source.problem)
        proceed = partial(setattr, self, "_tab", "fits")
        return element(
            ".stack",
            element("h2.heading", source.name),
            element(".stack", source.preview()),
            element(".stack", map(widgets.notice, warnings)),
            widgets.notes(notes),
            element(
                ".row",
                widgets.button(
                    "table:use", "Fit these columns", proceed, "primary", disabled=not study
                ),
            ),
        )
