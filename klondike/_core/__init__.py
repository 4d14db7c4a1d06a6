"""The compiled engines, and the choice among them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from klondike._core.protocol import Search

try:
    from klondike._core.tuned import portable
except ImportError as error:
    raise ImportError(
        "klondike's compiled core is missing. In a checkout, build it with `pip install -e .`, "
        "or run Python from another folder."
    ) from error

if portable.HAS_HARDWARE_BITS:
    from klondike._core.tuned.hardware import Search as TunedSearch
else:
    from klondike._core.tuned.portable import Search as TunedSearch

MODES = {"minimal": 0, "fast": 1, "any": 2}


def engine_for(piles: int, ranks: int, suits: int) -> "type[Search]":
    if piles <= 9 and ranks <= 13 and suits <= 4:
        return TunedSearch
    from klondike._core.general import face as general

    return general.Search


def new_search(piles: int, ranks: int, suits: int) -> "Search":
    return engine_for(piles, ranks, suits)()
