"""Arithmetic on bits, for kernels."""

from newshive.compiled import step


@step
def mix(first: int, second: int) -> int:
    """Hashes a pair of integers to 32 bits."""
    mixed = (first * 0x2545F4914F6CDD1D + second) * 0x5851F42D4C957F2D
    return ((mixed ^ (mixed >> 29)) * 0x2545F4914F6CDD1D >> 32) & 0xFFFFFFFF


@step
def ones(bits: int) -> int:
    """How many bits are set. The compiler makes one instruction of this loop."""
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
