"""Running a notebook's cells in a new kernel, under one time limit for them all."""

import subprocess
import tempfile
import time
from collections.abc import Generator
from contextlib import ExitStack
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

_STARTUP_SECONDS = 120


def run_cells(cells: list[str], seconds: float) -> Generator[dict[str, Any], None, None]:
    """Run cells in an empty scratch folder, and yield each message that they publish.

    An error in one cell does not stop the next. Nothing is stored, so a loop that prints for
    ever fills no memory here. However the run ends, the kernel is killed.

    Raises
    ------
    TimeoutError
        If the cells together take longer than `seconds`.
    ChildProcessError
        If the kernel dies.
    """
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # With no folders to search, "python3" is the Python that is running now.
        specs = KernelSpecManager(kernel_dirs=[])
        manager = KernelManager(kernel_name="python3", kernel_spec_manager=specs)
        manager.start_kernel(
            cwd=scratch,
            extra_arguments=["--HistoryManager.hist_file=:memory:"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        stack.callback(manager.shutdown_kernel, now=True)
        client = manager.blocking_client()
        client.start_channels()
        stack.callback(client.stop_channels)
        try:
            client.wait_for_ready(timeout=_STARTUP_SECONDS)
        except RuntimeError as error:
            raise ChildProcessError("the kernel did not start") from error

        deadline = time.monotonic() + seconds
        for cell in cells:
            request = client.execute(cell, allow_stdin=False, stop_on_error=False)
            while True:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"timed out after {seconds:g} s")
                try:
                    message = client.get_iopub_msg(timeout=0.2)
                except Empty:
                    if not manager.is_alive():
                        raise ChildProcessError("the kernel died") from None
                    continue
                if message["parent_header"].get("msg_id") != request:
                    continue
                if message["content"].get("execution_state") == "idle":
                    break
                yield message
