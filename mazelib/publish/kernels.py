"""A fresh Jupyter kernel of this very Python for each notebook, whatever kernels Jupyter has registered.

Importing the libraries takes longer than most notebooks do. So on Linux one process imports them, and the book's
kernels are forked from it. That process runs no notebook, so one notebook cannot affect another.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import chdir, suppress
from multiprocessing import forkserver
from pathlib import Path
from threading import Lock
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from jupyter_client.provisioning import LocalProvisioner

from .. import startup
from ..files import PACKAGE
lazy from .forked import serve

OPTIONS = ["--HistoryManager.hist_file=:memory:", f"--IPKernelApp.exec_lines={startup.AS_CODE}"]


def _serve(*arguments: Any) -> None:
    """Stands in for `serve`, which is slow to import except in the process that kernels are forked from."""
    serve(*arguments)


def _start_the_parent() -> None:
    """Start the process that kernels are forked from. It ignores Ctrl-C, or it would print a traceback of its own."""
    forkserver.set_forkserver_preload([f"{__package__}.forked"])
    on_ctrl_c = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with chdir(PACKAGE.parent):  # it imports from the folder that it starts in
            forkserver.ensure_running()
    finally:
        signal.signal(signal.SIGINT, on_ctrl_c)


class _Fork:
    """A forked kernel, with as much of `subprocess.Popen` as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(self, *arguments: Any) -> None:
        self.child = multiprocessing.get_context("forkserver").Process(target=_serve, args=arguments)
        self.child.start()

    def poll(self) -> int | None:
        return self.child.exitcode

    def wait(self) -> int | None:
        self.child.join()
        return self.poll()

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.child.pid or 0, number)

    def kill(self) -> None:
        self.child.kill()


class _Forking(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **launch: Any) -> Any:
        fork: Any = _Fork(cmd[cmd.index("-f") :], launch["cwd"], launch["env"])
        self.process, self.pid, self.pgid = fork, fork.child.pid, fork.child.pid
        return self.connection_info


class Kernels:
    """Starts kernels, and can end them all at once."""

    def __init__(self, count: int) -> None:
        self.processes, self.lock, self.ended = list[Any](), Lock(), False
        self.forks = count > 1 and sys.platform == "linux"
        if self.forks:
            _start_the_parent()

    def start(self, connection_file: Path, cwd: Path, environment: dict[str, str]) -> KernelManager:
        manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
            connection_file=str(connection_file),
        )
        if self.forks:
            manager.provisioner = _Forking(kernel_spec=manager.kernel_spec, parent=manager)
        with self.lock:
            if self.ended:
                raise InterruptedError
            manager.start_kernel(env=environment, cwd=cwd, extra_arguments=OPTIONS, stderr=subprocess.DEVNULL)
            self.processes.append(manager.provisioner.process)  # type: ignore[union-attr]
        return manager

    def end(self) -> None:
        with self.lock:
            self.ended = True
            for process in self.processes:
                process.kill()
                process.wait()
