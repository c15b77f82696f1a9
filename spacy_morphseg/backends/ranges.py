"""The check that a backend's options lie in their ranges."""

from ..errors import MorphsegError


def check_ranges(options: object, **ranges: tuple[float, float]) -> None:
    """Each named option must be None, or lie between its lowest and its highest value."""
    for name, (lowest, highest) in ranges.items():
        value = getattr(options, name)
        if value is not None and not lowest <= value <= highest:
            raise MorphsegError(f"The option {name} must be from {lowest} to {highest}, not {value}.")
