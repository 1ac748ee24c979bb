"""Two adjustments for a process that loads large arrays in threads and then runs for months."""

import ctypes
import gc
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def return_large_blocks() -> None:
    """Left alone, glibc keeps each thread's largest freed arrays: tens of megabytes in all."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 4 << 20)  # or each read from a socket would move the heap


def calm_the_collector() -> None:
    """A collection pauses every reply. Spare them what is loaded so far, and make them rarer."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
