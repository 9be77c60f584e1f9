"""Arrays in, numbers out. Every formula in Cutline lives in this package."""

from .counts import Counts, Stakes
from .errors import InputError
from .point import Point
from .sweeps import Sweep, sweep

__all__ = ["Counts", "InputError", "Point", "Stakes", "Sweep", "sweep"]
