"""The tuned engine, built for any processor."""

include "engine.pxi"
