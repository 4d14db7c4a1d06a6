"""The mark of a public class."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Class = TypeVar("Class", bound=type)


def public(cls: "Class") -> "Class":
    """Make `klondike` the class's home, so that pickles name no private module and its code may move.

    `typing.get_type_hints` then looks there for the names in the annotations of its attributes.
    """
    cls.__module__ = "klondike"
    return cls
