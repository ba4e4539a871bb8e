"""The server's workers, with a bounded queue in front, and their failures as HTTP statuses."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from farfield.errors import FarfieldError
from farfield.runtime import workers
from farfield.server.errors import Refusal, busy

T = TypeVar("T")

log = logging.getLogger("farfield")


class Pool:
    """Workers that have each run `prepare`, whose result is `prepared`."""

    def __init__(self, size: int, waiting: int, seconds: float, prepare: Callable[[], Any]) -> None:
        self._places, self._seconds, self._load = size + waiting, seconds, 0
        self._workers, self._threads = workers.Pool(prepare), ThreadPoolExecutor(self._places)
        try:
            # The first compiles the kernels, and the others find them in the cache.
            self.prepared = self._workers.add().prepared()
            for worker in [self._workers.add() for _ in range(size - 1)]:
                worker.prepared()
        except BaseException:
            self.close()
            raise

    @property
    def full(self) -> bool:
        return self._load >= self._places

    async def run(self, job: Callable[[], T]) -> T:
        """Return job() from a worker. The job and its result are pickled."""
        if self.full:
            raise busy()
        self._load += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, answered, lambda: self._workers.call(job, self._seconds)
            )
        finally:
            self._load -= 1

    def close(self) -> None:
        self._workers.close()
        self._threads.shutdown(wait=False, cancel_futures=True)


def answered(call: Callable[[], T]) -> T:
    """Return the result of a call to a worker, or raise the error that the client is to see."""
    try:
        return call()
    except workers.BusyError:
        raise busy() from None
    except workers.CrashError as error:
        way_out = "Try again; if that fails too, the input is the cause."
        raise Refusal(500, f"{error} {way_out}") from None
    except workers.TimeLimitError as error:
        raise Refusal(504, f"{error} Split the input, or raise --timeout.") from None
    except FarfieldError:
        raise
    except Exception as error:
        log.exception("a request failed")
        fault = f"farfield failed on this input ({type(error).__name__}). See the server's log."
        raise Refusal(500, fault) from None
