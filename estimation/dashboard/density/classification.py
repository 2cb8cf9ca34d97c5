"""p(class | row), from a density for each class."""

from typing import Any

import numpy as np

from estimation.charts.density import classes_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.topic import (
    MOST_LISTED,
    Added,
    Finding,
    Topic,
    column_picker,
    listing,
    only_where,
)
from estimation.dashboard.runtime.elements import Child, element
from estimation.density import Classifier
from estimation.density.labels import UNLABELLED, codes_of
from estimation.errors import InputError, quoted
from estimation.formatting import counted, percent


def _classes(study: Study) -> str:
    chosen = study.setup.classes
    return chosen if chosen and chosen in study.others else study.likely_classes()


def _controls(study: Study) -> Child:
    chosen, desk = _classes(study), study.desk
    prompt = "" if chosen else "Choose one…"
    return column_picker(
        "classes", "Classes", study.others, chosen, lambda name: desk.choosing(classes=name), prompt
    )


def _find(study: Study) -> Finding:
    if not (column := _classes(study)):
        raise InputError("Choose a column of classes. It cannot be one of the fitted columns.")
    classifier, plane = study.classifier(column), study.plane()
    classes, labels = classifier.classes.tolist(), study.labels(column)
    codes = study.keep("rows", "codes", column, lambda _: codes_of(labels, classes, len(labels)))
    validation = study.keep(
        "score",
        "classes",
        study.inputs(study.method, column),
        lambda progress: classifier.cross_validate(progress=progress),
    )
    regions = study.keep(
        "draw",
        "regions",
        study.inputs(study.method, column, plane),
        lambda _: classifier.regions(plane.columns, size=plane.grid_size, spans=plane.spans),
    )
    sentence = (
        f"In cross-validation, {quoted(column)} is predicted correctly for "
        f"{validation.confusion.trace():,} of {counted(validation.tested, 'row')}. "
        "Each shaded region goes to its likeliest class."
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
        _predictions(study, classifier, np.flatnonzero((codes == UNLABELLED) & study.used)),
    ]
    figure = classes_chart(plane, regions, classes, codes, sentence)
    return Finding(sentence, plane, figure, aside, classifier.notes)


def _predictions(study: Study, classifier: Classifier, unlabelled: Any) -> Child:
    if not len(listed := unlabelled[:MOST_LISTED]):
        return None
    chances = classifier.probabilities(study.points[listed])
    rows = [
        [str(number), str(classifier.classes[each.argmax()]), percent(each.max())]
        for number, each in zip(study.table.row_numbers[listed], chances, strict=True)
    ]
    return [
        element("h3", f"Predictions for {counted(len(unlabelled), 'row')} with no label"),
        listing("Predictions", ["Row", "Predicted", "Probability"], rows, len(unlabelled)),
    ]


def _added(study: Study) -> Added:
    column, points, used = _classes(study), study.points, study.used
    classifier = study.classifier(column)

    def columns(part: slice) -> dict[str, Any]:
        chances = classifier.probabilities(points[part])
        added = {f"{column} predicted": classifier.classes[chances.argmax(axis=1)]}
        added |= {
            f"p({name})": each for name, each in zip(classifier.classes, chances.T, strict=True)
        }
        return only_where(used[part], added)

    return columns


CLASSIFICATION = Topic(
    "Classification",
    "Each class gets a density. Bayes' rule weighs them by the classes' shares.",
    _controls,
    _find,
    _added,
    _classes,
)
