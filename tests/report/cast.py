"""What the report's tests put into their tournaments, and how they read a page back."""

import base64
import json
import re
import zlib

SEED = "a seed that nobody may learn"
HOSTILE_NAME = '</script><img src=x onerror=alert(1)>"{0}[AS]\x1b[2J'
SHOWN_NAME = HOSTILE_NAME.replace("\x1b", r"\x1b")
HOSTILE_ERROR = "</pre><!--<script>alert(2)</script>"
HOSTILE_SOURCE = f"""\
from referee import sdk

def choose(turn):
    raise RuntimeError({HOSTILE_ERROR!r} + "\\x1b[31m " + __file__)

sdk.run(choose)
"""


def recordings_in(page):
    data = re.search(r'id="replays-data">(.*?)</script>', page.read_text("utf-8"))
    return {recording["game"]: recording for recording in json.loads(data[1])["recordings"]}


def everything_in(page):
    """The page's text, and that of the frames which are packed in it."""
    packed = (base64.b64decode(recording["frames"]) for recording in recordings_in(page).values())
    return page.read_text("utf-8") + "".join(zlib.decompress(each).decode() for each in packed)
