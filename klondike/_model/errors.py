"""The errors that bad input raises."""


class KlondikeError(ValueError):
    """Bad input of any kind. The message names the line, card, option or move at fault."""


class CardError(KlondikeError):
    """Cards that make no deal or position: one is impossible, missing, doubled or out of place."""


class UnknownCardError(CardError):
    """An unknown card has to be named before this can be done."""


class FormatError(KlondikeError):
    """Text or a file that cannot be read, or a position that a format cannot hold."""


class OptionError(KlondikeError):
    """A rule, shape, limit or other argument that is out of range."""


class MoveError(KlondikeError):
    """Something that is not a move."""


class IllegalMoveError(MoveError):
    """A well-formed move that the position or the rules forbid."""
