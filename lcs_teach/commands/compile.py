"""`lcs-teach compile`: compile the learners once, ahead of the first chapter that needs them."""

import time


def compile_once() -> bool:
    """Compile unless the cache already holds the learners. Return whether it did not."""
    from lcs_teach.learners.warm_up import is_warm, warm_up

    if is_warm():
        return False
    print("Compiling the learners. This happens once, and can take a minute ...")
    began = time.monotonic()
    warm_up()
    print(f"Compiled in {time.monotonic() - began:.0f} s.")
    return True


def run() -> int:
    from lcs_teach.jit import config

    if config.DISABLE_JIT:
        print("NUMBA_DISABLE_JIT is set, so nothing is compiled and the learners run slowly.")
    elif not compile_once():
        print("The learners are already compiled.")
    return 0
