"""Density estimation and its uses: outliers, missing values, quantisation and classification."""

from estimation.density.classifier import Classifier, fit_classifier
from estimation.density.estimators import MOST_KERNEL_ROWS
from estimation.density.fitted import Density, fit_density
from estimation.density.results import (
    Component,
    Curve,
    Imputation,
    Quantization,
    Regions,
    Surface,
    Validation,
)

__all__ = [
    "MOST_KERNEL_ROWS",
    "Classifier",
    "Component",
    "Curve",
    "Density",
    "Imputation",
    "Quantization",
    "Regions",
    "Surface",
    "Validation",
    "fit_classifier",
    "fit_density",
]
