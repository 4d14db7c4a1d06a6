"""The tuned engine, built for any processor."""

from klondike._core.shared.platform cimport has_hardware_bits

include "engine.pxi"

HAS_HARDWARE_BITS = has_hardware_bits()
