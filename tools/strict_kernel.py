"""Runs as the kernel starts that stores or tests a chapter."""


def _make_deprecations_errors():
    import warnings

    for category in (DeprecationWarning, PendingDeprecationWarning, FutureWarning):
        warnings.filterwarnings("error", category=category, module=r"__main__|lcs_teach")


def _hide_progress_bars():
    import os
    from functools import partialmethod

    os.environ["TQDM_DISABLE"] = "1"
    from tqdm.notebook import tqdm

    # The notebook's kind of bar overrides that variable with a default of its own.
    tqdm.__init__ = partialmethod(tqdm.__init__, disable=True)


_make_deprecations_errors()
_hide_progress_bars()
