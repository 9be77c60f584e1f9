"""The first page: the threshold, or with more than two classes, all of them."""

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.views.classes import all_classes
from cutline.components.views.threshold import dashboard

visit = begin()
show_panel(all_classes if visit.analysis.positive is None else dashboard, visit)
