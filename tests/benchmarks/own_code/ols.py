"""The estimator that every way shares."""
import numpy as np
import pandas as pd


def ols(data: pd.DataFrame) -> dict[str, float]:
    """The slope of the first input, with its classical standard error."""
    X = np.column_stack([np.ones(len(data)), data.iloc[:, :-1].to_numpy()])
    y = data["y"].to_numpy()
    inverse = np.linalg.inv(X.T @ X)
    coefficients = inverse @ (X.T @ y)
    residuals = y - X @ coefficients
    variance = residuals @ residuals / (len(y) - X.shape[1])
    return {"estimate": coefficients[1], "se": np.sqrt(variance * inverse[1, 1])}
