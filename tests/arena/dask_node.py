"""A Dask scheduler, or with its address a worker, on loopback. It prints its own address."""

import asyncio
import sys

from distributed import Scheduler, Worker

LOOPBACK = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}


async def main(scheduler=None):
    if scheduler:
        node = Worker(scheduler, nthreads=1, local_directory=".", **LOOPBACK)
    else:
        node = Scheduler(**LOOPBACK)
    async with node:
        print(node.address, flush=True)
        await node.finished()


asyncio.run(main(*sys.argv[1:]))
