from klondike._core import protocol

Search: type[protocol.Search]

def count_leaves(start: bytes, depth: int) -> int: ...
