"""The two ways in which working out a topology ends without an answer. No message quotes a value."""


class Stall(Exception):
    """The topology controller would fail here, at every try."""


class RefusedWrite(Stall):
    """It would get as far as writing an object, and what it wrote before stays."""


class Unknowable(Exception):
    """What the controller would make cannot be computed from the inputs."""

    def __init__(self, reason: str, is_runaway: bool = False) -> None:
        super().__init__(reason)
        self.is_runaway = is_runaway
