"""Linear regression: least squares is the MLE, and ridge and lasso are MAP."""
