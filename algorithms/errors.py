"""The one kind of error that is the input's fault."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and can be shown as it is."""
