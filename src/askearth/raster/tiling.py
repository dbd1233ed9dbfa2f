"""The one engine that runs work tile by tile, in bounded memory."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import rasterio
from rasterio.errors import NotGeoreferencedWarning

from askearth.progress import report

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8
"""Each holds a tile and a network's activations, so this bounds memory."""
_GDAL_CACHE_BYTES = 160 * 2**20
"""GDAL's default, a twentieth of the machine's memory, makes memory grow with the scene."""


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def workers_for(tiles: int) -> int:
    return max(1, min(tiles, cores(), _MOST_WORKERS))


@contextmanager
def gdal_session() -> Iterator[None]:
    """Bound GDAL's cache, and quieten rasterio about plain images on every thread."""
    with rasterio.Env(GDAL_CACHEMAX=_GDAL_CACHE_BYTES), warnings.catch_warnings():
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        yield


def run_tiles(work: Callable[[T], R], tiles: Sequence[T], activity: str) -> Iterator[tuple[T, R]]:
    """Each tile with the result of `work` on it, in order. Only a few results are held at once."""
    workers = workers_for(len(tiles))
    pool = ThreadPoolExecutor(workers)
    running: deque[Future[R]] = deque()
    try:
        report(activity, 0, len(tiles))
        for done, tile in enumerate(tiles):
            ahead = tiles[done + len(running) : done + 2 * workers]
            running.extend(pool.submit(work, later) for later in ahead)
            yield tile, running.popleft().result()
            report(activity, done + 1, len(tiles))
    finally:
        pool.shutdown(cancel_futures=True)
