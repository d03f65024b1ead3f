"""A Dask cluster as an executor. Dask itself plays again whatever a lost worker was playing."""

import logging
import secrets
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ParamSpec, TypeVar

import distributed

from outread.arena.bot_files import FileBundle
from outread.arena.worker import HOSTS, LOCAL_SPECS
from outread.core.errors import OutreadError, quoted
from outread.core.release import __version__

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5
WATCH_SECONDS = 0.5

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_dask: Any = distributed  # Most of it has no type annotations.


class BotFilesPlugin(distributed.WorkerPlugin):
    """Unpacks the players' files on every worker, those that join later included."""

    def __init__(self, bundle: FileBundle) -> None:
        self.name = f"outread-{secrets.token_hex(8)}"
        self.bundle = bundle
        self.release = __version__

    def setup(self, worker: Any) -> None:
        self.folder = Path(worker.local_directory) / self.name
        self.specs = self.bundle.unpack(self.folder)

    def teardown(self, worker: Any) -> None:
        HOSTS.close()
        shutil.rmtree(self.folder, ignore_errors=True)


class Cluster(Executor):
    """`threads` is how many jobs its workers can run at once. Workers may come and go."""

    def __init__(self, client: Any, plugin: str) -> None:
        self._client, self._plugin = client, plugin
        self._executor = client.get_executor(pure=False)
        self._pending: set[Future[Any]] = set()
        self._closed = threading.Event()
        self.threads: int = sum(client.nthreads().values())
        # Once the scheduler is lost, Dask's calls and futures can wait for ever. So they are not
        # left to the main thread, nor the one task to wait behind the other.
        for task in (self._count_threads, self._watch_scheduler):
            threading.Thread(target=task, daemon=True).start()

    def submit(
        self,
        function: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        # In one piece, so that Dask does not search the arguments for keys of other tasks.
        job = partial(_run_job, self._plugin, partial(function, *args, **kwargs))
        future: Future[Result] = self._executor.submit(job)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()

    def _count_threads(self) -> None:
        while not self._closed.wait(RECOUNT_SECONDS):
            with suppress(Exception):
                self.threads = sum(self._client.nthreads().values())

    def _watch_scheduler(self) -> None:
        while not self._closed.wait(WATCH_SECONDS):
            for future in self._pending.copy() if self._client.status != "running" else ():
                with suppress(InvalidStateError):
                    future.set_exception(CancelledError())


def _run_job(plugin_name: str, call: Callable[[], Result]) -> Result | None:
    plugins = _dask.get_worker().plugins
    if (plugin := plugins.get(plugin_name)) is None:
        return None  # The run has ended.
    _check_release(__version__, plugin.release)  # For a worker that joined later.
    LOCAL_SPECS.set(plugin.specs)
    try:
        return call()
    finally:
        if plugin_name not in plugins:
            HOSTS.close()


def _check_release(theirs: str, ours: str) -> None:
    if theirs != ours:
        raise OutreadError(
            f"a worker has Outread {theirs}, and this is {ours}; "
            "install the same release on every machine"
        )


@contextmanager
def open_cluster(address: str, players: Iterable[str]) -> Iterator[Cluster]:
    plugin = BotFilesPlugin(FileBundle.of(players))
    # Each failure is told in one line from here, and not again in Dask's tracebacks.
    for logger in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    client = _connect(address)
    try:
        try:
            # First, and by name, since another release may be unable to unpickle the plugin.
            for release in client.run(resolve_name, "outread.core.release:__version__").values():
                _check_release(release, __version__)
            client.register_plugin(plugin)
        except (ImportError, OSError) as error:
            raise OutreadError(
                f"the cluster cannot take the run ({error}); "
                "its scheduler and workers need Outread installed"
            ) from None
        with Cluster(client, plugin.name) as cluster:
            if not cluster.threads:
                print(f"Waiting for a worker to join {address}", file=sys.stderr, flush=True)
            yield cluster
    except _dask.KilledWorker:
        raise OutreadError("the same games killed several of the cluster's workers") from None
    except (CancelledError, _dask.comm.CommClosedError, _dask.client.ClosedClientError):
        raise OutreadError(f"lost the connection to the scheduler at {address}") from None
    finally:
        leaving = threading.Thread(target=_leave, args=(client, plugin.name), daemon=True)
        leaving.start()
        leaving.join(CONNECT_SECONDS)


def _leave(client: Any, plugin: str) -> None:
    with suppress(Exception):
        if client.status == "running":
            client.unregister_worker_plugin(plugin)
    with suppress(Exception):
        client.close()


def _connect(address: str) -> Any:
    problem = f"no Dask scheduler answers at {quoted(address)}; expected one at tcp://HOST:PORT"
    if not address.strip():
        raise OutreadError(problem)  # Given no address, Dask would start a cluster of its own.
    try:
        return _dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError):
        raise OutreadError(problem) from None
