"""Processes that share out a user's environments, since Python's threads would share one core."""

import gc
import mmap
import multiprocessing
import pickle
import random
import signal
import traceback
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Self

import numpy as np

from .common import Array


def shared_copy(array: Array) -> Array:
    """A copy in memory that forked processes read and write together."""
    copy = np.ndarray(array.shape, array.dtype, mmap.mmap(-1, max(array.nbytes, 1)))
    copy[...] = array
    return copy


class Workers:
    """Calls `job(copies, argument)` for equal shares of the copies, the first in this process.

    The others are forked on entering a `with` block, so the job may be any function.
    """

    def __init__(self, job: Callable[[range, Any], None], copies: int, processes: int) -> None:
        # A process of a multiprocessing.Pool may have no children.
        count = 1 if multiprocessing.current_process().daemon else min(copies, processes)
        self._job = job
        self._shares = [
            range(copies * at // count, copies * (at + 1) // count) for at in range(count)
        ]
        self._pipes: list[Connection] = []
        self._processes: list[Any] = []

    def __enter__(self) -> Self:
        context = multiprocessing.get_context("fork")
        was_collecting = gc.isenabled()
        gc.disable()  # see _serve
        try:
            for share in self._shares[1:]:
                ours, theirs = context.Pipe()
                self._pipes.append(ours)
                process = context.Process(target=self._serve, args=(theirs, share), daemon=True)
                with warnings.catch_warnings():
                    # Python warns of any other thread, and NumPy always has idle ones.
                    warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
                    process.start()
                theirs.close()
                self._processes.append(process)
        finally:
            if was_collecting:
                gc.enable()
        return self

    def __exit__(self, *exception: object) -> None:
        for process, pipe in zip(self._processes, self._pipes, strict=True):
            process.kill()
            process.join()
            pipe.close()

    def run(self, argument: Any) -> None:
        """Raises a worker's exception as it is."""
        try:
            for pipe in self._pipes:
                pipe.send(argument)
        except OSError:
            pass  # its end is reported below
        self._job(self._shares[0], argument)
        for process, pipe in zip(self._processes, self._pipes, strict=True):
            try:
                error = pipe.recv()
            except (EOFError, OSError):
                process.join()
                raise RuntimeError(
                    f"a process that was stepping the environment ended with status "
                    f"{process.exitcode}; with threads=1, every copy stays in this process"
                ) from None
            if error is not None:
                raise error

    def _serve(self, pipe: Connection, share: range) -> None:
        # Finalising the parent's garbage here could delete its files, or wait for ever
        # on threads that were not forked.
        gc.freeze()
        gc.enable()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for ours in self._pipes:
            ours.close()  # so that it sees the end of a parent that is killed
        # Copies that draw from the global generators must not repeat another process's draws.
        np.random.seed(np.random.randint(2**31) ^ share.start)  # noqa: NPY002
        random.seed(share.start + random.getrandbits(64))
        try:
            while True:
                pipe.send(self._attempt(share, pipe.recv()))
        except (EOFError, OSError):
            return

    def _attempt(self, share: range, argument: Any) -> BaseException | None:
        try:
            self._job(share, argument)
        except Exception as error:
            story = "".join(traceback.format_exception(error))
            error.add_note(f"It was raised in a worker process:\n{story}")
            try:
                pickle.loads(pickle.dumps(error))
            except Exception:
                return RuntimeError(story)
            return error
        return None
