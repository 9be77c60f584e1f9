"""Can the scores be read as probabilities?"""

from components.shell.frame import begin
from components.shell.panels import show_panel
from components.views.calibration import probabilities

show_panel(probabilities, begin())
