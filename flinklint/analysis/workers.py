"""Examining many files on all cores. Results keep their order, so output is that of one core."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from flinklint.analysis.inputs import Examined, Input

T = TypeVar("T")

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_WORTH_A_PROCESS = 12  # files
_BATCH = 8
_examine_one: Callable[[Input], Examined[Any]]  # in a worker


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows waits on no more handles than that


class Examiner(Generic[T]):
    """`progress` hears the number of files done, and how many there are."""

    def __init__(
        self,
        examine_one: Callable[[Input], Examined[T]],
        workers: int = 1,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._examine_one = examine_one
        self._workers = workers
        self._progress = progress

    def __call__(self, inputs: Sequence[Input]) -> Iterator[Examined[T]]:
        for done, examined in enumerate(self._results(inputs), 1):
            if self._progress:
                self._progress(done, len(inputs))
            yield examined

    def _results(self, inputs: Sequence[Input]) -> Iterator[Examined[T]]:
        workers = min(self._workers, len(inputs) // _WORTH_A_PROCESS)
        if workers < 2:
            yield from map(self._examine_one, inputs)
            return
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # The first file loads the frontend, which forked workers then need not do again.
        yield self._examine_one(inputs[0])
        context = get_context(START_METHOD)
        pool = ProcessPoolExecutor(workers, context, _start_worker, (self._examine_one,))
        try:
            results: Iterator[Examined[T]] = pool.map(_work, inputs[1:], chunksize=_BATCH)
            yield from results
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(examine_one: Callable[[Input], Examined[Any]]) -> None:
    import signal

    global _examine_one
    _examine_one = examine_one
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback


def _work(item: Input) -> Examined[Any]:
    return _examine_one(item)
