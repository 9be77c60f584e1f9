"""Arrays in, numbers out. Every formula in Cutline lives in this package."""

from .counts import Counts, Stakes
from .curves.sweeps import Sweep, sweep
from .errors import InputError
from .point import Point

__all__ = ["Counts", "InputError", "Point", "Stakes", "Sweep", "sweep"]
