"""A Dask cluster as `Workers`."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_64_hexdigest

from newshive.errors import ClusterError, NewshiveError, needing_cluster_extra
from newshive.interrupts import spare_children
from newshive.workers import Workers

if TYPE_CHECKING:
    from distributed import Client

_SECONDS_FOR_SCHEDULER, _SECONDS_FOR_WORKER = 10, 120
_SAME_VERSION = "Install one version of newshive here, on the scheduler and on every worker."


@contextmanager
def connected(cluster: "str | Client") -> Iterator[Workers]:
    """`cluster` is a scheduler's address, "local" for a worker on each core, or a client, left open."""
    with ExitStack() as stack:
        client: Any = stack.enter_context(_client(cluster)) if isinstance(cluster, str) else cluster
        if not client.nthreads():
            logging.getLogger("newshive").info("Waiting for a worker to join the cluster.")
            try:
                client.wait_for_workers(1, timeout=_SECONDS_FOR_WORKER)
            except TimeoutError:
                raise ClusterError(
                    f"The cluster has no workers. Start some with `dask worker {client.scheduler.address}`."
                ) from None
        yield Workers(partial(_Task, client), max(1, sum(client.nthreads().values())))


@contextmanager
def _client(address: str) -> Iterator[Any]:
    with needing_cluster_extra("A cluster"):
        import distributed
    dask: Any = distributed  # Most of it has no types.
    with ExitStack() as stack:
        target = address
        if address == "local":
            # On a thread, so that Ctrl-C waits for a whole cluster, which can then be closed.
            with ThreadPoolExecutor(1, initializer=spare_children) as starter:
                target = starter.submit(lambda: stack.enter_context(_local_cluster(dask))).result()
        try:
            client = dask.Client(target, timeout=_SECONDS_FOR_SCHEDULER, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError(
                f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` "
                "prints, such as tcp://10.0.0.5:8786, or `local`."
            ) from None
        stack.callback(client.close)
        yield client


def _local_cluster(dask: Any) -> Any:
    return dask.LocalCluster(
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )


class _Task:
    """Its result stays on the worker until it is asked for, and is made again if that worker dies."""

    def __init__(self, client: Any, function: Callable[[Any], Any], item: Any) -> None:
        # As bytes, or Dask would look through every row for things of its own.
        call = pickle.dumps((function, item))
        with _translated():
            self._future = client.submit(_perform, _version(), call, pure=False)

    def result(self) -> Any:
        with _translated():
            return pickle.loads(self._future.result())

    def cancel(self) -> None:
        with suppress(ClusterError), _translated():
            self._future.cancel()


def _perform(version: str, call: bytes) -> bytes:
    if version != _version():
        raise ClusterError(f"A worker has another newshive, and might read differently. {_SAME_VERSION}")
    function, item = pickle.loads(call)
    return pickle.dumps(function(item))


@cache
def _version() -> str:
    return xxh3_64_hexdigest(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("*.py")))))


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except NewshiveError:
        raise
    except Exception as error:  # Dask's own have no common base, and it passes on whatever a worker raised.
        raise ClusterError(
            f"The cluster failed ({type(error).__name__}: {str(error)[:300]}). Check that it is running with "
            f"memory to spare. {_SAME_VERSION} The same command will then add the rest."
        ) from error
