"""A real Dask cluster, every address of which is on loopback."""

import contextlib
import json
import os
import subprocess
import sys

from tests.cups import wait_until

DASK = [sys.executable, "-P", "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **variables):
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        return self._start("worker", self.address, *flags, **variables)

    def _start(self, *arguments, **variables):
        process = subprocess.Popen(
            [*DASK, *map(str, arguments), *LOOPBACK],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder)} | variables,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process
