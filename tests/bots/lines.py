"""The twin of misbehaving.py and raw.py on the line protocol: `lines.py HOW RATE [FOLDER]`.

It plays, and strikes, on the same turns as they do at solitaire.
"""

import os
import random
import sys
import time

import misbehaving

HOW, RATE = sys.argv[1], float(sys.argv[2])


def say(text):
    os.write(answers, text.encode(errors="surrogateescape"))


def misanswer(choice, count):
    """Returns whether this way is one of the line protocol's own."""
    text = {
        "out_of_range": f"{count}\n",
        "negative": "-1\n",
        "twice": f"{choice}\n{choice}\n",
        "stray_print": f"thinking hard\n{choice}\n",
        "stray_count": f"2 moves look good\n{choice}\n",
        "move_text": "KH-F\n",
        "empty": "\n",
        "garbage": "\udcff\udcfe\x1b[2J\n",
        "huge": "1" * 2_000_000,
        "no_newline": str(choice),
        "no_flush": "",
    }
    if HOW == "close_stream":
        os.close(answers)
        time.sleep(600)
    say(text.get(HOW, ""))
    return HOW in text


# What misbehaving.py prints is meant for the log.
answers = os.dup(1)
os.dup2(2, 1)
misbehaving.note_pid()
say("ready\n")
legal = []
for key, *values in map(str.split, sys.stdin):
    if key == "seed":
        rng = random.Random(int(values[0]))
    elif key == "legal":
        legal.append(values)
    elif key == "go":
        strikes, choice = rng.random() < RATE, int(rng.random() * (len(legal) - 1))
        if not (strikes and misanswer(choice, len(legal))):
            if strikes:
                getattr(misbehaving, HOW)()
            say(f"{choice}\r\n")
        legal = []
