import pytest

from referee.hosting.faults import BotFault, FaultKind
from referee.tools.causes import cause_of

TRACEBACK = """Traceback (most recent call last):
  File "/run/referee/bot/bot.py", line 2, in <module>
    import model
  File "/run/referee/bot/model.py", line 7, in <module>
    numpy.load("C:/weights.npy")
  File "/env/lib/python3.11/site-packages/numpy/lib/npyio.py", line 427, in load
    fid = open(file, "rb")
FileNotFoundError: no weights
A second line of the message.
"""


@pytest.mark.parametrize(
    ("message", "output", "cause"),
    [
        (
            "exited with status 1",
            TRACEBACK,
            "failed with FileNotFoundError: no weights (model.py, line 7)",
        ),
        ("exited with status 12", TRACEBACK, "exited with status 12, after FileNotFoundError"),
        (
            "exited with status 2",
            "cc bot.c\nbot.c:3:1: error: no ;\n",
            "exited with status 2: bot.c:3:1",
        ),
    ],
)
def test_cause_is_the_error_and_the_bot_s_own_line(message, output, cause):
    assert cause_of(BotFault(FaultKind.START, message, output)).startswith(cause)


def test_timeout_is_not_blamed_on_an_earlier_traceback():
    assert cause_of(BotFault(FaultKind.TIMEOUT, "took too long", TRACEBACK)) == "took too long"
