"""What all tests share: the rule for tests that need a browser."""

import os

import pytest


def pytest_runtest_setup(item):
    if item.get_closest_marker("browser"):
        from browser.lab import find_chromium

        if find_chromium() is None:
            message = "Browser tests need Chromium or Chrome on the PATH."
            if os.environ.get("LCS_TEACH_REQUIRE_BROWSER") == "1":
                pytest.fail(message)
            pytest.skip(message)
