from klondike._core import protocol

SWITCHES: dict[str, int]
Search: type[protocol.Search]

def count_leaves(start: bytes, depth: int) -> int: ...
