"""The one exception that users are meant to read."""


class InputError(ValueError):
    """A file, text or option that cannot be used. The message names the cause and the fix."""
