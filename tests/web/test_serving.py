"""The real server, with real bots in the sandbox, at the default limits."""

import io
import random
import re
import socket
import time
import zipfile

import psutil
import pytest

from referee.store.reader import open_store
from referee.tools.starters import SCRIPTS, sandboxed_languages
from tests.cluster import Cluster
from tests.cups import Cup, needs, needs_sandbox, referee, wait_until
from tests.serving import Person, Server

pytestmark = [pytest.mark.slow, needs_sandbox]

ENDED = ("accepted", "refused", "failed")
BOT = b"from referee import sdk\nsdk.run(lambda turn: turn.rng.choice(turn.legal))\n"


@pytest.fixture
def cup(tmp_path):
    keys = {"game": "yukon", "players": 4, "seed": None, "limits": None}
    return Cup(tmp_path, None, **keys, ladder={"min_deals": 2})


def eventually(condition):
    return wait_until(lambda: time.sleep(0.3) or condition())


def played(folder):
    with open_store(folder) as store:
        return {game.number: game.checksum for game in store.rated_games()}


def test_after_kills_at_any_moment_nothing_is_lost_and_nothing_is_stuck(cup):
    folder, rng, kept = cup.results.with_name("cup-ladder"), random.Random(1), {}
    with Server(cup.file, "--workers", 1) as server:
        code = Person(server).become_organiser()
        people = [Person(server).join(code, name) for name in ("ann", "bob", "cy")]
        uploads = []
        for person in people:
            uploads.append(person.upload(BOT))
            eventually(lambda: len(uploads) < 3 or played(folder))
            time.sleep(rng.uniform(0, 2))
            kept |= played(folder)
            descendants = psutil.Process(server.process.pid).children(recursive=True)
            server.kill()
            wait_until(lambda: not any(map(is_alive, descendants)))  # noqa: B023
            server.start()
        eventually(lambda: set(map(Person.state_of, people, uploads)) == {"accepted"})
        eventually(lambda: people[0].get("/").count('class="medal') == 3)
        assert kept
        assert kept.items() <= played(folder).items()

        referee("verify", folder)
        bots = set(re.findall(r"\w+ v\d", referee("standings", folder, "--format", "csv").stdout))
        assert bots == {"ann v1", "bob v1", "cy v1"}
        assert "ann v1" in referee("export", folder, "seats").stdout
        assert "Yukon" in referee("replay", folder, min(kept)).stdout
        assert "already using" in referee("serve", cup.file, "--port", 0, status=2).stderr


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_build_that_hangs_shows_its_output_and_holds_nobody_up(cup, tmp_path):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("bot.py", BOT)
        archive.writestr("bot.toml", 'build = ["sh", "-c", "echo linking; sleep 999"]')
    (tmp_path / "mine").mkdir()
    with Server(cup.file, "--workers", 1) as server:
        code = Person(server).become_organiser()
        slow, ann = (Person(server).join(code, name) for name in ("slow", "ann"))
        hanging = slow.upload(file.getvalue(), "bot.zip")
        eventually(lambda: "linking" in slow.api(f"uploads/{hanging}")["output"])

        submit = ("submit", tmp_path / "mine", "--to", server.url, "--token")
        assert "unknown or revoked" in referee(*submit, "wrong", status=2).stderr
        (tmp_path / "mine/bot.py").write_bytes(BOT)
        assert "Accepted as version 1" in referee(*submit, ann.token).stdout
        (tmp_path / "mine/bot.py").write_text("import nothing_of_the_kind")
        refused = referee(*submit, ann.token, status=1)
        assert "Refused" in refused.stdout
        assert "nothing_of_the_kind" in refused.stderr
        assert str(tmp_path) not in refused.stderr
        eventually(lambda: 'class="medal' in ann.get("/"))
        assert slow.state_of(hanging) == "checking"


def test_with_dask_the_ladder_and_its_final_are_played_on_the_cluster(cup, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        worker = psutil.Process(cluster.add_worker().pid)
        with Server(cup.file, "--scheduler", cluster.address) as server:
            organiser = Person(server)
            ann = Person(server).join(organiser.become_organiser(), "ann")
            ann.upload(BOT)
            eventually(lambda: 'class="medal' in ann.get("/"))
            assert worker.children()
            local = psutil.Process(server.process.pid).children()
            assert not any("referee.runner.worker" in each.cmdline() for each in local)
            organiser.submit("/organiser/final/", deals=1)
            eventually(lambda: "Standings" in ann.get("/final/"))
    referee("verify", cup.results.with_name("cup-ladder"))


@needs(len(sandboxed_languages()) == len(SCRIPTS), "Node.js, c++, javac and rustc")
def test_every_starter_passes_as_it_is_served(cup):
    with Server(cup.file, "--workers", 1) as server:
        code, uploads = Person(server).become_organiser(), {}
        for language in SCRIPTS:
            person = Person(server).join(code, language)
            starter = person.download(f"/starters/{language}.zip")
            uploads[person] = f"uploads/{person.upload(starter, 'my-bot.zip')}"
        eventually(lambda: all(p.api(at)["state"] in ENDED for p, at in uploads.items()))
        for person, address in uploads.items():
            assert "Accepted as version 1: the starter, unchanged" in person.api(address)["verdict"]


def test_a_port_that_is_taken_is_named(cup):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = referee("serve", cup.file, "--port", taken.getsockname()[1], status=2).stderr
    assert "Address already in use. Choose another --host or --port." in said
