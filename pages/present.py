"""The panel alone, in large type."""

from dataclasses import replace

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.topics.presenting import presentation_for

visit = begin(bare=True)

# Weak spots are not presented, and anyone can write `spots` into an address.
analysis = replace(visit.analysis, settings=visit.analysis.settings.without(["spots"]))
show_panel(presentation_for(analysis), replace(visit, analysis=analysis))
