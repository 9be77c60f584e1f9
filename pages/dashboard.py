"""The first page: the threshold, or with many classes or labels, all of them."""

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.topics.pages import first_page

show_panel(first_page, begin())
