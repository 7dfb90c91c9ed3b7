"""What the report's tests put into their tournaments, and how they read a page back."""

import base64
import contextlib
import html
import json
import re
import shutil
import sqlite3
import zlib

from tests.cups import needs

needs_chromium = needs(shutil.which("chromium"), "a browser: chromium on the PATH")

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
LONG_NAMES = ["cs101-team-alpha-with-a-long-name-v1", "cs101_team_alpha_with_a_long_name_v2"]


def report_of(cup):
    return cup.results / "report.html"


def altered(cup, folder, script):
    """A copy of a tournament's store, changed by some SQL."""
    folder.mkdir(exist_ok=True)
    shutil.copy(cup.results / "results.sqlite", folder)
    with contextlib.closing(sqlite3.connect(folder / "results.sqlite")) as store:
        store.executescript(script)
    return folder


def text_in(page, section):
    """The words of the element with this id or class, which holds none of its own kind."""
    found = re.search(rf'<(\w+) [^>]*"{section}"[^>]*>(.*?)</\1>', page.read_text("utf-8"), re.S)
    return " ".join(html.unescape(re.sub(r"</?(b|bdi)\b[^>]*>|(<[^>]*>)", _gap, found[2])).split())


def _gap(tag):
    return " " if tag[2] else ""


def with_scene(page, target, **changes):
    """A copy of a page whose game 1 is one frame: its deal, with these changes to the scene."""
    packed = recordings_in(page)[1]["frames"]
    deal = json.loads(zlib.decompress(base64.b64decode(packed)))[0]
    deal[-1] |= changes
    repacked = base64.b64encode(zlib.compress(json.dumps([deal]).encode())).decode()
    target.write_text(page.read_text("utf-8").replace(packed, repacked), "utf-8")
    return target


def recordings_in(page):
    data = re.search(r'id="replays-data">(.*?)</script>', page.read_text("utf-8"))
    return {recording["game"]: recording for recording in json.loads(data[1])["recordings"]}


def everything_in(page):
    """The page's text, and that of the frames which are packed in it."""
    packed = (base64.b64decode(recording["frames"]) for recording in recordings_in(page).values())
    return page.read_text("utf-8") + "".join(zlib.decompress(each).decode() for each in packed)
