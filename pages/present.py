"""The panel alone, in large type."""

from components.shell.frame import begin
from components.shell.panels import show_panel
from components.views.presenting import presentation

show_panel(presentation, begin(bare=True))
