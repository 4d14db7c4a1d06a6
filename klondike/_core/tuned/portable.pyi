from klondike._core import protocol

HAS_HARDWARE_BITS: bool
Search: type[protocol.Search]
