"""How many CPUs this process may really use."""

import math
import os
from pathlib import Path


def usable_cpus(cgroups: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The CPU affinity, lowered to any cgroup quota: a container sees all of its host's cores."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    own = next((line[4:] for line in _read(membership) if line.startswith("0::/")), "")
    quotas = [_read(cgroups / group / "cpu.max") for group in (Path(own), *Path(own).parents)]
    quotas.append(_read(cgroups / "cpu/cpu.cfs_quota_us") + _read(cgroups / "cpu/cpu.cfs_period_us"))
    for quota in quotas:
        if len(quota) == 2 and all(map(str.isdigit, quota)):  # "max" and -1 mean no limit
            cpus = min(cpus, math.ceil(int(quota[0]) / int(quota[1])))
    return max(1, cpus)


def _read(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []
