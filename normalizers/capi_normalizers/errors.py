"""The one exception that stands for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message says what failed, where and what to try, and quotes no secret."""
