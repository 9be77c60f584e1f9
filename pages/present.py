"""The panel alone, in large type."""

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.views.presenting import presentation

show_panel(presentation, begin(bare=True))
