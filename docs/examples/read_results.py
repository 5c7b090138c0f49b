"""usage: python3 read_results.py FILE.h5

Loads a table of netcarlo's as a data frame, and redoes the mean test error of /summary.
"""
import sys

import h5py
import pandas as pd


def read_table(path: str, name: str) -> pd.DataFrame:
    with h5py.File(path) as file:
        rows = file[name][:]
    return pd.DataFrame({
        column: [text.decode() for text in rows[column]] if rows[column].dtype.kind == "S"
        else rows[column] for column in rows.dtype.names})


if __name__ == "__main__":
    fits = read_table(sys.argv[1], "fits")
    scenario = list(fits.columns[:fits.columns.get_loc("replication")])
    errors = fits.groupby([*scenario, "method"], sort=False)["mse"]
    errors.agg(mse_mean="mean", mse_mcse="sem").to_csv(sys.stdout)
