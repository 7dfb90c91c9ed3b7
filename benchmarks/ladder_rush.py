"""How soon a class that uploads all at once is ranked: python -m benchmarks.ladder_rush"""

from __future__ import annotations

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic, sleep

from referee.games.registry import NAMES, find_game, starter_of
from tests.serving import Person, Server

GIVE_UP_SECONDS = 450


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=NAMES, default="zheng-fen")
    parser.add_argument("--entrants", type=int, default=30)
    parser.add_argument("--hands", type=int, help="of a game, which is otherwise a full one")
    arguments = parser.parse_args()
    starter = starter_of(find_game(arguments.game).create(None, {}))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.entrants) as pool:
        file = Path(folder, "class.toml")
        rules = f"[rules]\nhands = {arguments.hands}" if arguments.hands else ""
        file.write_text(f'game = "{arguments.game}"\n{rules}')
        with Server(file) as server:
            code = Person(server).become_organiser()
            names = [f"student-{number}" for number in range(arguments.entrants)]
            people = list(pool.map(lambda name: Person(server).join(code, name), names))
            began, accepted, ranked = monotonic(), 0, 0
            uploads = list(pool.map(lambda person: person.upload(starter), people))
            while ranked < len(people) and monotonic() - began < GIVE_UP_SECONDS:
                sleep(5)
                if accepted < len(people):
                    accepted = list(map(Person.state_of, people, uploads)).count("accepted")
                ranked = people[0].get("/").count('class="medal')
                print(
                    f"{monotonic() - began:4.0f} s: {accepted} accepted, {ranked} ranked",
                    flush=True,
                )
            print(server.said())


if __name__ == "__main__":
    main()
