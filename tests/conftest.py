import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def keep_quick_tests_quick(request, monkeypatch):
    """A test that starts a bot, a worker or the command must be marked `slow`."""
    start = subprocess.Popen.__init__

    def start_if_harmless(popen, command, *arguments, **options):
        if command[0] == sys.executable:
            pytest.fail("this test starts another Python, so mark it with pytest.mark.slow")
        start(popen, command, *arguments, **options)

    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(subprocess.Popen, "__init__", start_if_harmless)
