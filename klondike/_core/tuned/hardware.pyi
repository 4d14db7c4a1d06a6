from klondike._core import protocol

Search: type[protocol.Search]
