"""Copy buttons. Streamlit's own do nothing on plain http, which is how teams reach an internal host."""

from .buttons import button


def copy_button(text: str, label: str = "Copy") -> None:
    button(label, text=text)


def copyable(text: str, label: str = "Copy") -> None:
    """The text in a box, beside its button."""
    button(label, text=text, shows_text=True, width="stretch")
