"""A large ladder's refit, and its pages while games run: python -m benchmarks.ladder_scale FOLDER

The folder is filled the first time, with simulated results of Zheng Fen for four. Every version is
a real bot, so the server goes on with real games. Replays are asked for among those.
"""

from __future__ import annotations

import argparse
import asyncio
import multiprocessing
import os
import random
import re
import resource
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import monotonic, sleep, time

import numpy as np

from benchmarks.ladder_simulation import Simulation
from referee.contest.entries import storage
from referee.contest.ladder.board import refit
from referee.contest.ladder.field import Field
from referee.contest.ladder.plan import ladder_folder, ladder_plan
from referee.contest.ladder.players import player_name, players_of
from referee.contest.ladder.stored_field import StoredField
from referee.games.registry import starter_of
from referee.match.records import Play, SeatResult
from referee.store.blocks import Blocks, BlockWriter
from referee.store.reader import open_store
from referee.store.writer import open_writer
from referee.tournament.field import resolve_field
from referee.tournament.version_guard import VersionGuard
from referee.tournament.versions import StoredVersions
from tests.serving import PASSWORD, Person, Server

ENTRIES, VERSIONS, GAMES, READERS, SECONDS = 300, 10, 1_000_000, 50, 60
TOURNAMENT = 'game = "zheng-fen"\n[rules]\nhands = 1\n[ladder]\nsettled_deals = 1_000_000\n'
MIX = {
    "leaderboard": 40,
    "entry": 20,
    "bot": 15,
    "version": 5,
    "head to head": 5,
    "block": 10,
    "replay": 5,
}


def fill(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(TOURNAMENT)
    folder, rng = ladder_folder(file), random.Random(0)
    with Server(file) as server:
        code = Person(server).become_organiser()
        for number in range(ENTRIES):
            Person(server).join(code, f"entry-{number}")
    plan = ladder_plan(file, folder)
    with open_writer(folder) as store:
        ladder = Simulation(plan.rules, ENTRIES, 0, store.settings.seed)
        field = Field(plan)
        known = StoredVersions(store)
        house = resolve_field(plan.programs_to_run(folder), folder, known, trial=None)
        stored_field = StoredField(plan, store, field, VersionGuard(house, known, print), print)
        blocks, played = BlockWriter(store), 0
        uploads = [
            *ladder.versions,
            *rng.sample([*ladder.versions] * (VERSIONS - 1), ENTRIES * (VERSIONS - 1)),
        ]
        for done, entry in enumerate(uploads, 1):
            # A version is replaced only once it has played, so that all are in the fit.
            upcoming = [ladder.field.get(each) for each in uploads[done : done + 1] or uploads]
            ladder.upload(entry)
            (staged := file.with_name("staged")).mkdir()
            (staged / "bot.py").write_bytes(starter_of(plan.rules))
            storage.enter(file, entry, staged)
            field.refresh(lambda new: None, entry)
            stored_field.program(field.playing[entry])
            ladder.learn(
                {
                    each.name: ladder.truth[each.name] + rng.gauss(0, 30)
                    for each in ladder.field.values()
                }
            )
            with store.transaction():
                while played < GAMES * done / len(uploads) or any(
                    each and not ladder.field[each.entry].deals for each in upcoming
                ):
                    leader, table, games, seats = ladder.block(10)
                    rows = [
                        (*g[:2], ",".join(str(stored_field.id_of(bot)) for bot in g.bots))
                        for g in games
                    ]
                    block = blocks.begin(stored_field.id_of(leader), table, False, rows)
                    for game, places in zip(
                        block.games, seats["place"].to_numpy().reshape(-1, 4).tolist(), strict=True
                    ):
                        results = tuple(
                            SeatResult(50 - 10 * p, p, False, 9, 900, 200) for p in places
                        )
                        store.add(Play(game, 0, results, (), bytes(250)), lambda *game: 0)
                    blocks.end(block, time())
                    played += len(games)


def timed_refit(file: Path) -> str:
    playing = [player_name(each.name, each.version) for each in storage.entries(file)]
    players = {
        each.name: each for entrant in storage.entrants(file) for each in players_of(entrant)
    }
    began = monotonic()
    board = refit(ladder_folder(file), playing, players)
    seconds, peak = monotonic() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    size = f"{len(board.ratings):,} players and {board.games:,} games"
    return f"A refit of {size} takes {seconds:.0f} s and {peak / 2**20:.2f} GB."


async def read(
    person: Person,
    port: int,
    pages: dict[str, list[str]],
    rest: float,
    times: dict[str, list[float]],
) -> None:
    """On one connection, as a browser does. Anything but a page ends the benchmark."""
    rng, cookies = (
        random.Random(person.home),
        "; ".join(f"{c.name}={c.value}" for c in person.cookies),
    )
    home = re.sub(r"http://[^/]+", "", person.home)
    pages = pages | {"entry": [home], "version": [f"{home}versions/{VERSIONS}/"]}
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    end = monotonic() + SECONDS
    while monotonic() < end:
        await asyncio.sleep(rng.uniform(0, 2 * rest))
        (kind,) = rng.choices(list(MIX), list(MIX.values()))
        began, path = monotonic(), rng.choice(pages[kind])
        writer.write(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookies}\r\n\r\n".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), (path, head)
        await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
        times[kind].append(1000 * (monotonic() - began))
    writer.close()


async def read_together(
    people: list[Person], port: int, pages: dict[str, list[str]], rest: float
) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    await asyncio.gather(*(read(person, port, pages, rest, times) for person in people))
    times["all"] = [each for kind in MIX for each in times[kind]]
    print(f"{READERS} readers who rest {rest} s between pages:")
    for kind in (*MIX, "all"):
        median, slow = np.percentile(times[kind], [50, 95])
        print(f"  {kind:13}{len(times[kind]):6,}: median {median:5.0f} ms, 95% in {slow:5.0f} ms")


def measure_pages(file: Path, rests: list[float]) -> None:
    def real_games() -> list[int]:
        with open_store(ladder_folder(file)) as store:
            block, games = Blocks(store).of_game(first), []
            while block:
                games += block.games if block.ended and not block.abandoned else ()
                block = Blocks(store).numbered(block.number + 1)
            return games

    with open_store(ladder_folder(file)) as store:
        first = Blocks(store).next_game()
    began = monotonic()
    with Server(file, apart=True) as server:
        print(f"The server starts in {monotonic() - began:.0f} s.")
        people = [Person(server) for _ in range(READERS)]
        for number, person in enumerate(people):
            person.submit("/sign-in/", username=f"entry-{number}", password=PASSWORD)
            person.home = person.at
        while len(real_games()) < 100:
            sleep(1)
        for rest in rests:
            before = real_games()
            pages = {
                "leaderboard": ["/"],
                "head to head": ["/head-to-head/"],
                "bot": re.findall(r'href="(/bots/[^"]+)', people[0].get("/")),
                "block": [f"/blocks/{number}/" for number in range(1, GAMES // 40)],
                "replay": [f"/games/{game}/" for game in before],
            }
            asyncio.run(read_together(people, int(server.url.rpartition(":")[2]), pages, rest))
            print(f"  Meanwhile {len(real_games()) - len(before):,} games were played.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rests", type=float, nargs="*", default=[2, 1, 0], help="in seconds")
    arguments = parser.parse_args()
    file = arguments.folder.absolute() / "large.toml"
    if not file.exists():
        fill(file)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As `referee` has it.
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as fresh:
        print(fresh.submit(timed_refit, file).result(), flush=True)
    if arguments.rests:
        measure_pages(file, arguments.rests)


if __name__ == "__main__":
    main()
