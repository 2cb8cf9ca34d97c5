"""Density estimation and its uses: outliers, missing values, quantisation and classification."""

from estimation.density.classifier import Classifier, Regions, Validation, fit_classifier
from estimation.density.estimators import MOST_KERNEL_ROWS
from estimation.density.fitted import Curve, Density, Grid, fit_density
from estimation.density.imputation import Imputation
from estimation.density.quantization import Quantization

__all__ = [
    "MOST_KERNEL_ROWS",
    "Classifier",
    "Curve",
    "Density",
    "Grid",
    "Imputation",
    "Quantization",
    "Regions",
    "Validation",
    "fit_classifier",
    "fit_density",
]
