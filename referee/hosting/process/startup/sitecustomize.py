"""Starts the observer in a Python bot, and then runs the sitecustomize that this one hides.

The host puts this folder first on PYTHONPATH. Any version of Python must be able to run this file.
"""

# ruff: noqa: PTH120, PTH123, UP031
import os
import sys

_tag, _, _journal = os.environ.get("REFEREE_JOURNAL", "").partition(":")
if os.path.exists(_journal):  # noqa: PTH110
    if sys.hexversion >= 0x030B0000:
        __import__("_referee_observer").observe()
    else:
        with open(_journal, "a") as _file:
            _file.write("%s program 1 \0" % _tag)

sys.path.remove(os.path.dirname(__file__))
_ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as _error:
    if getattr(_error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", _ours)
