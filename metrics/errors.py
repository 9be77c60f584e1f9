"""The one error that is meant for users."""


class InputError(ValueError):
    """Something a user gave us cannot be used. The message names the cause and is shown as it is."""
