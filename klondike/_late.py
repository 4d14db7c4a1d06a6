"""Names that annotations need, but whose modules would slow `import klondike`.

They load when something evaluates such an annotation, as `typing.get_type_hints` does.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threading import Event
    from typing import Any, Literal

    __all__ = ["Any", "Event", "Literal"]
else:

    def __getattr__(name: str) -> object:
        modules = {"Any": "typing", "Event": "threading", "Literal": "typing"}
        if name not in modules:
            raise AttributeError(name)
        return getattr(__import__(modules[name]), name)
