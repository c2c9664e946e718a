"""How many cores this process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
# Where each version of Linux's control groups keeps the time allowed, and its period.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores() -> int:
    if not hasattr(os, "sched_getaffinity"):
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    return min(cores, _container_quota() or cores)


def _container_quota() -> int | None:
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # With no quota, the time is "max" or -1.
            time, period = (int(n) for name in names for n in (_CGROUP / name).read_text().split())
            if time > 0:
                return math.ceil(time / period)
    return None
