"""Can the scores be read as probabilities?"""

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.views.calibration import probabilities

show_panel(probabilities, begin())
