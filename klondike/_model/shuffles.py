"""The shuffle behind `Deal.shuffled`. Stored studies depend on it, so it can never change."""

from klondike._model.values import whole_number

MAX_SEED = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15


def _mix(z: int) -> int:
    """The finaliser of splitmix64 (Steele, Lea and Flood, with Vigna's constants)."""
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 & MAX_SEED
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB & MAX_SEED
    return z ^ (z >> 31)


def shuffled_pack(seed: int, index: int, size: int) -> bytes:
    """Card codes in dealing order: a Fisher-Yates shuffle, driven by splitmix64."""
    seed = whole_number("seed", seed, 0, MAX_SEED)
    index = whole_number("index", index, 0, MAX_SEED)
    state = _mix(_mix((seed + _GOLDEN) & MAX_SEED) ^ index)
    codes = bytearray(range(size))
    for i in range(size - 1, 0, -1):
        state = (state + _GOLDEN) & MAX_SEED
        j = (_mix(state) >> 32) * (i + 1) >> 32
        codes[i], codes[j] = codes[j], codes[i]
    return bytes(codes)
