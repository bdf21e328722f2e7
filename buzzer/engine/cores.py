"""Spreading compiled work over the machine's cores."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

MOST_THREADS = 16


def on_all_cores(work: Callable[[int], None], count: int, on_done: Callable[[int], None]) -> None:
    """Call `work` with each number below `count`. Threads serve, as kernels release the GIL.

    `on_done` is called on the caller's thread only, with about how many are finished.
    """
    numbers = iter(range(count))

    def drain(report: Callable[[int], None]) -> None:
        try:
            for number in numbers:
                work(number)
                report(number)
        finally:
            deque(numbers, maxlen=0)  # after an error or Ctrl-C, the other threads stop too

    on_done(0)
    work(next(numbers))  # alone, since it compiles kernels and fills caches
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    others = min(cores or 1, MOST_THREADS, count - 1) - 1
    with ThreadPoolExecutor(max(others, 1)) as pool:
        running = [pool.submit(drain, lambda _: None) for _ in range(others)]
        drain(on_done)
        for thread in running:
            thread.result()
    on_done(count)
