"""Where the model fails, and for whom."""

from dataclasses import replace

from cutline.components.shell import address
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.topics.groups.view import audit, audit_with_shared_spots

visit = begin()

# Anyone can write `spots` into an address, so only those stored with the link are shown.
settings = replace(visit.analysis.settings, spots=address.current().base.spots)
build = audit if visit.is_owner else audit_with_shared_spots
show_panel(build, replace(visit, analysis=replace(visit.analysis, settings=settings)))
