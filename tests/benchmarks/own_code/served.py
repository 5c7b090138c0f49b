"""A script as the first release took it."""
import netcarlo
from ols import ols

netcarlo.serve(ols)
