"""Whether a score points the right way: higher for the positive class."""

from typing import Literal

Direction = Literal["forwards", "backwards", "unsure"]


def direction(roc_auc: float, interval: tuple[float, float] | None) -> Direction:
    """Backwards where the whole 95% interval is under 0.5, and unsure where only the estimate is."""
    if not roc_auc < 0.5:
        return "forwards"
    return "backwards" if interval is not None and interval[1] < 0.5 else "unsure"
