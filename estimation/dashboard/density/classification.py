"""p(class | row), from a density for each class."""

from functools import partial
from typing import Any

import numpy as np

from estimation.charts.density import classes_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import Finding, View, column_picker
from estimation.dashboard.runtime.elements import Child
from estimation.density import Classifier, fit_classifier
from estimation.density.labels import MOST_CLASSES, UNLABELLED
from estimation.density.progress import Progress
from estimation.errors import InputError, quoted
from estimation.formatting import counted

_MOST_TRIED = 40  # columns, in search of classes to start from


class Classification(View):
    title = "Classification"
    purpose = "Each class gets a density. Bayes' rule weighs them by the classes' shares."
    picks = ("classes",)

    def suggest(self, study: Study, example: bool) -> None:
        if self.picked.get("classes") in _others(study):
            return
        table = study.table
        wordy_first = sorted(_others(study), key=table.numeric_columns.__contains__)[:_MOST_TRIED]
        most = min(MOST_CLASSES, len(table) / 2)
        fitting = (name for name in wordy_first if 2 <= len(table.coded(name).labels) <= most)
        self.picked["classes"] = study.keep(
            "Looking for classes", None, lambda _: next(fitting, "")
        )

    def controls(self, study: Study) -> Child:
        chosen, choose = self.picked["classes"], partial(self.picked.__setitem__, "classes")
        prompt = "" if chosen else "Choose one…"
        return column_picker("classes", "Classes", _others(study), chosen, choose, prompt)

    def _fitted(self, study: Study, method: Method) -> tuple[Classifier, Any]:
        """The classifier, and each row's place among its classes."""
        if not (column := self.picked["classes"]):
            raise InputError("Choose the column that names each row's class: one not being fitted.")

        def fit(progress: Progress) -> tuple[Classifier, Any]:
            labels: Any = study.table.labels(column)
            fitted = fit_classifier(
                study.points, labels, method.name, names=study.names, progress=progress
            )
            places = {label: place for place, label in enumerate(fitted.classes)}
            return fitted, np.array([places.get(label, UNLABELLED) for label in labels])

        classifier, codes = study.keep("Fitting each class", (method.name, column), fit)
        return classifier.tuned(**study.tuning(method)), codes

    def find(self, study: Study, method: Method) -> Finding:
        classifier, codes = self._fitted(study, method)
        column, plane, classes = self.picked["classes"], study.plane(), classifier.classes.tolist()
        validation = study.keep(
            "Cross-validating",
            study.inputs(method, column),
            lambda progress: classifier.cross_validate(progress=progress),
        )
        regions = study.keep(
            "Drawing the regions",
            study.inputs(method, column, plane),
            lambda _: classifier.regions(
                plane.columns, size=300 if plane.flat else 90, spans=plane.spans
            ),
        )
        right = validation.confusion.trace()
        sentence = (
            f"In cross-validation, {quoted(column)} is predicted rightly for {right:,} of "
            f"{counted(validation.tested, 'row')}. Each shaded region goes to its likeliest class."
        )
        rows = [
            [name, *(f"{count:,}" for count in counts)]
            for name, counts in zip(classes, validation.confusion, strict=True)
        ]
        accuracy, baseline = f"{validation.accuracy:.1%}", f"{classifier.priors.max():.1%}"
        aside = [
            widgets.cards(
                widgets.card("Accuracy", accuracy, "on unseen rows", "posterior", "accuracy"),
                widgets.card("By guessing", baseline, "the commonest class"),
            ),
            widgets.table("Confusion", ["True ↓  Predicted →", *classes], rows, explain=False),
        ]
        figure = classes_chart(plane, regions, classes, codes, sentence)
        return Finding(sentence, plane, figure, aside, classifier.notes)

    def new_columns(self, study: Study, method: Method) -> dict[str, Any]:
        classifier, _ = self._fitted(study, method)
        column = self.picked["classes"]
        chances = study.keep(
            "Classifying each row",
            study.inputs(method, column),
            lambda progress: classifier.probabilities(study.points, progress=progress),
        )
        predicted = classifier.classes[chances.argmax(axis=1)]
        return {f"{column} predicted": study.blanked(predicted)} | {
            f"p({name})": study.blanked(each)
            for name, each in zip(classifier.classes, chances.T, strict=True)
        }


def _others(study: Study) -> list[str]:
    return [name for name in study.table.columns if name not in study.names]
