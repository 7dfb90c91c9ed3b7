"""A random bot that writes down all that it is given: `spy.py FOLDER`."""

import json
import os
import sys
from pathlib import Path

from referee import sdk

cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
diary = Path(sys.argv[1], f"{os.getpid()}.jsonl").open("w", buffering=1)  # noqa: SIM115
print(json.dumps({"argv": sys.argv, "environment": dict(os.environ), "cores": cores}), file=diary)


def choose_all(turns):
    seen = [
        {"lot": turn.rng.getrandbits(64), "view": repr(turn.view), "legal": len(turn.legal)}
        for turn in turns
    ]
    print(json.dumps(seen), file=diary)
    return [turn.rng.choice(turn.legal) for turn in turns]


sdk.run_batch(choose_all)
