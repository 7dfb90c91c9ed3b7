import errno
import fcntl
import os
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from referee import InputError, run_tournament
from referee.contest.entries import inspection, storage
from referee.contest.intake.submit import submit
from tests.contest.intake.downloads import without_slow_exits
from tests.cups import PATIENCE, REFEREE, Cup, builtin, needs_sandbox, referee, wait_until
from tests.tools.programs import built_by, script, source


@pytest.fixture
def cup(tmp_path):
    """A tournament that needs no sandbox, in a folder apart from what is submitted."""
    return Cup(tmp_path / "cup", [builtin("random")], game="yukon", sandbox=False)


def entered(cup):
    return {entry.name: entry.version for entry in storage.entries(cup.file)}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def is_untouched(cup):
    return names_in(cup.file.parent) == ["cup.toml"]


def refusal_of(bot, cup, **options):
    (verdict,) = submit([bot], cup.file, **options)
    assert verdict.version is None
    assert not entered(cup)
    assert not list(cup.file.parent.glob("submissions/cup/*/v*"))
    assert not list(cup.file.parent.glob("submissions/cup/.*"))
    return verdict.remarks


@pytest.mark.slow
@needs_sandbox
def test_class_is_judged_one_by_one_and_the_accepted_play(tmp_path):
    cup, inbox = Cup(tmp_path / "cup", None, game="yukon"), tmp_path / "class"
    script(inbox / "alice.py")
    script(inbox / "bob.py", "raise KeyError('\\x1b[2J')")
    (inbox / "carol.zip").write_text("half a download")
    with zipfile.ZipFile(inbox / "Dave D.zip", "w") as made_on_windows:
        made_on_windows.writestr("mine/bot.toml", 'name = "alice"\r\ncommand = "./run"\r\n')
        made_on_windows.writestr("mine/run", "#!/bin/sh\r\nexec python play.py\r\n")
        made_on_windows.writestr("mine/play.py", source())
    (inbox / "notes.txt").touch()

    done = referee("submit", *names_in(inbox), "--to", cup.file, cwd=inbox, status=1)
    assert without_slow_exits(done.stdout) == (
        "Bot     From        Result    Version  Remarks\n"
        "Dave D  Dave D.zip  accepted  1\n"
        "alice   alice.py    accepted  1\n"
        "bob     bob.py      refused            3 players: failed with KeyError: '\\x1b[2J' "
        "(bot.py, line 5)\n"
        "carol   carol.zip   refused            it cannot be read as a zip "
        "(File is not a zip file). Zip it again.\n"
        "notes   notes.txt   refused            "
        'it has no bot, only "notes.txt". Submit a bot.py.\n'
        "\n2 accepted, 3 refused.\n"
    )
    assert 'bot.py", line' in done.stderr
    assert entered(cup) == {"alice": 1, "Dave D": 1}
    results = cup.play()
    assert set(results.seats["bot"]) == {"alice", "Dave D"}
    assert results.faults.empty


@pytest.mark.slow
def test_replacing_keeps_the_old_version_and_deals_afresh(cup, tmp_path):
    bot = script(tmp_path / "alice.py")
    list(submit([bot], cup.edit(deals=1).file))
    cup.play()
    before = {str(game["hands"][0]["cards"]) for game in cup.games()}

    script(bot, "return turn.legal[-1]")
    assert "--replace" in referee("submit", bot, "--to", cup.file, status=1).stdout
    referee("submit", bot, "--to", cup.file, "--replace")
    assert entered(cup) == {"alice": 2}
    assert (cup.file.parent / "submissions/cup/alice/v1/bot.py").read_text() == source()
    cup.play()
    assert {str(game["hands"][0]["cards"]) for game in cup.games()} - before


@pytest.mark.slow
def test_refused_replacement_leaves_the_old_version_entered(cup, tmp_path):
    list(submit([script(tmp_path / "alice.py")], cup.file))
    before = sorted(cup.file.parent.rglob("*"))
    list(submit([script(tmp_path / "alice.py", "1 / 0")], cup.file, replace=True))
    assert entered(cup) == {"alice": 1}
    assert sorted(cup.file.parent.rglob("*")) == before
    (alice,) = storage.entrants(cup.file)
    assert "ZeroDivisionError" in alice.refusal.reason
    assert 'File "bot.py", line 5' in alice.refusal.output


def test_name_of_a_listed_bot_is_refused_even_with_replace(cup, tmp_path):
    assert "cup.toml lists a bot" in refusal_of(script(tmp_path / "random.py"), cup, replace=True)


@pytest.mark.slow
def test_second_bot_of_one_name_in_one_call_is_refused(cup, tmp_path):
    bots = [script(tmp_path / "alice.py"), script(tmp_path / "alice/bot.py").parent]
    first, second = submit(bots, cup.file, replace=True)
    assert (first.version, second.version) == (1, None)
    assert "alice.py took that name" in second.remarks


@pytest.mark.slow
def test_name_cannot_lead_out_of_the_submissions(cup, tmp_path):
    list(submit([script(tmp_path / "a.py")], cup.file, name="../../x"))
    (entry,) = storage.entries(cup.file)
    assert entry.name == "../../x"
    assert entry.folder.resolve().parents[1] == cup.file.parent.resolve() / "submissions/cup"


@pytest.mark.parametrize("name", [" ", "x" * 101, os.fsdecode(b"caf\xe9")])
def test_name_that_cannot_be_stored_is_refused(cup, tmp_path, name):
    assert "--name" in refusal_of(script(tmp_path / "a.py"), cup, name=name)


@pytest.mark.slow
def test_one_name_for_several_bots_is_bad_input(cup):
    referee("submit", "a.py", "b.py", "--to", cup.file, "--name", "x", status=2)


@pytest.mark.slow
def test_check_is_under_the_tournament_s_own_rules_and_limits(cup, tmp_path):
    cup.edit(limits={"move_time": 0.1})
    assert "move_time = 0.1 s" in refusal_of(script(tmp_path / "a.py", "time.sleep(600)"), cup)
    cup.edit(limits={})
    narrow = "assert (turn.rules.players, turn.rules.hands) == (3, 1)\nreturn turn.legal[0]"
    list(submit([script(tmp_path / "a.py", narrow)], cup.file))
    assert entered(cup) == {"a": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("manifest", "reason"),
    [
        ('games = ["zheng-fen"]', '"a" plays zheng-fen by its bot.toml, but not yukon'),
        ("comand = []", 'bot.toml: comand: unknown key. Did you mean "command"?'),
        ("command = python", "bot.toml: not valid TOML"),
        ('command = "no-such-program"', "start-up: exited with status 127"),
        ('build = "false"', "could not be built: `false` exited with status 1"),
    ],
)
def test_mistake_in_bot_toml_is_named(cup, tmp_path, manifest, reason):
    script(tmp_path / "a/bot.py").with_name("bot.toml").write_text(manifest)
    assert refusal_of(tmp_path / "a", cup).startswith(reason)


def test_folder_that_holds_the_tournament_is_refused(cup, tmp_path):
    script(tmp_path / "bot.py")
    assert "holds the tournament itself" in refusal_of(tmp_path, cup)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shell", "reason"),
    [
        ("ln -s ../../cup.toml seed", 'after its build, the link "seed" leaves its folder'),
        ("mkfifo pipe", 'after its build, "pipe" is a pipe'),
        ("head -c 3000000 /dev/zero > big", "the limit of 2 MB"),
        ("mv bot.toml real; ln -s real bot.toml", "after its build, its bot.toml is a link"),
        ("echo 'command = \"true\"' >> bot.toml", "its build changed its bot.toml"),
        ("mkdir -p $(yes d/ | head -1500 | tr -d '\\n'); chmod 0 d", "nested"),
    ],
)
def test_what_a_build_leaves_is_inspected_too(cup, tmp_path, monkeypatch, shell, reason):
    monkeypatch.setattr(inspection, "MOST_BYTES", 2 * 2**20)
    assert reason in refusal_of(built_by(tmp_path / "a", shell), cup)


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", [False, pytest.param(None, marks=needs_sandbox)])
@pytest.mark.parametrize(
    ("shell", "reason"),
    [
        ("for n in 1 2 3; do head -c 1000000 /dev/zero > $n; done", "wrote more than the limit"),
        ("exec 3> gone; rm gone; head -c 3000000 /dev/zero >&3", "wrote more than the limit"),
        ("seq 60 | xargs touch", "made more than the limit of 50 files"),
    ],
)
def test_a_build_is_stopped_at_the_limit(cup, tmp_path, monkeypatch, sandbox, shell, reason):
    monkeypatch.setattr(inspection, "MOST_BYTES", 2 * 2**20)
    monkeypatch.setattr(inspection, "MOST_FILES", 50)
    endless = built_by(tmp_path / "a", f"{shell}; sleep 600")
    assert reason in refusal_of(endless, cup.edit(sandbox=sandbox))


@pytest.mark.slow
def test_build_cannot_leave_a_program_that_runs_as_the_organiser(cup, tmp_path):
    list(submit([built_by(tmp_path / "a", "touch tool; chmod 6777 tool")], cup.file))
    assert (storage.entries(cup.file)[0].folder / "tool").stat().st_mode & 0o7777 == 0o755


@pytest.mark.slow
def test_renamed_script_is_named_in_the_refusal(cup, tmp_path):
    script(tmp_path / "a/final.py").with_name("bot.toml").write_text('command = "python bot.py"')
    reason = refusal_of(tmp_path / "a", cup)
    assert reason.startswith('start-up: there is no "bot.py"')
    assert reason.endswith('found "final.py"')


@pytest.mark.slow
@needs_sandbox
def test_path_that_a_build_wrote_down_holds_in_the_sandbox_and_is_caught_outside(cup, tmp_path):
    bot = built_by(tmp_path / "a", "pwd > home", before="os.chdir(open('home').read().strip())")
    assert refusal_of(bot, cup).startswith("start-up")

    list(submit([bot], cup.edit(sandbox=None).file))
    assert not (bot / "home").exists()
    assert cup.play().faults.empty


@pytest.mark.slow
def test_interruption_keeps_the_accepted_and_leaves_nothing_of_the_rest(cup, tmp_path):
    began = tmp_path / "began"
    bots = [script(tmp_path / "a.py"), built_by(tmp_path / "b", f"touch '{began}'; sleep 600")]
    command = [*REFEREE, "submit", *bots, "--to", cup.file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_until(began.exists)
        finally:
            process.send_signal(signal.SIGINT)
        assert "1 accepted" in process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == 130
    assert names_in(cup.file.parent / "submissions/cup") == ["a"]
    assert names_in(cup.file.parent) == ["cup.toml", "submissions"]


@pytest.mark.slow
def test_two_commands_at_once_cannot_both_take_a_name(cup, tmp_path):
    command = [*REFEREE, "submit", script(tmp_path / "a.py"), "--to", cup.file]
    processes = [subprocess.Popen(command) for _ in range(2)]
    assert sorted(process.wait(PATIENCE) for process in processes) == [0, 1]
    assert entered(cup) == {"a": 1}


def refusing(number):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    return refuse


@pytest.mark.slow
def test_lock_is_one_that_nfs_gives(cup, tmp_path, monkeypatch):
    def flock_as_on_nfs(stream, operation):
        if fcntl.fcntl(stream, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            refusing(errno.EBADF)()
        locked.append(Path(stream.name))

    locked = []
    monkeypatch.setattr(fcntl, "flock", flock_as_on_nfs)
    list(submit([script(tmp_path / "a.py")], cup.file))
    assert entered(cup) == {"a": 1}
    assert [path.parent for path in locked] == [cup.file.parent / "submissions/cup"]


def test_lock_on_a_file_that_its_last_holder_removed_is_taken_again(cup, monkeypatch):
    def flock(stream, operation):
        if not locked:
            shutil.rmtree(cup.file.parent / "submissions")
        locked.append(Path(stream.name))

    locked = []
    monkeypatch.setattr(fcntl, "flock", flock)
    with storage.locked(cup.file):
        assert locked[-1].exists()
    assert is_untouched(cup)


def test_storage_that_cannot_be_made_is_bad_input(cup, tmp_path):
    (cup.file.parent / "submissions").touch()
    with pytest.raises(InputError, match=r"cannot write to .*submissions/cup"):
        list(submit([script(tmp_path / "a.py")], cup.file))


@pytest.mark.slow
def test_storage_is_made_private_by_submit_and_by_a_run(cup, tmp_path):
    def enter():
        list(submit([script(tmp_path / "a.py")], cup.file, replace=True))

    home = cup.file.parent / "submissions/cup"
    for use in (enter, enter, cup.edit(deals=1).play):
        use()
        assert home.stat().st_mode & 0o777 == 0o700
        home.chmod(0o755)


def test_storage_on_a_read_only_disk_is_left_as_it_is(cup, monkeypatch):
    (home := cup.file.parent / "submissions/cup").mkdir(parents=True)
    home.chmod(0o555)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "chmod", refusing(errno.EROFS))
        storage.make_private(cup.file)
    storage.make_private(cup.file)
    assert home.stat().st_mode & 0o777 == 0o500


def test_another_users_storage_is_not_taken_for_an_empty_one(cup, monkeypatch):
    (cup.file.parent / "submissions/cup").mkdir(parents=True)
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="private to the user"):
        storage.entries(cup.file)


@pytest.mark.slow
def test_nothing_runs_where_the_sandbox_cannot_start(cup, tmp_path):
    bot = script(tmp_path / "a.py", before=f"open('{tmp_path}/ran', 'w')")
    without_bubblewrap = os.environ | {"PATH": str(tmp_path)}
    cup.edit(sandbox=None)
    done = referee("submit", bot, "--to", cup.file, env=without_bubblewrap, status=2)
    assert "`sandbox = false`" in done.stderr
    assert is_untouched(cup)
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_storage_of_format_1_still_loads_and_plays(tmp_path):
    file = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old") / "cup.toml"
    versions = {entry.name: entry.folder.name for entry in storage.entries(file)}
    assert versions == {"alice": "v2", "Team Zoë": "v1"}
    results = run_tournament(file, workers=1)
    assert set(results.standings["bot"]) == set(versions)
    assert results.faults.empty


@pytest.mark.slow
def test_submit_keeps_all_that_an_upload_does_and_knows_the_same_code_again(cup, tmp_path):
    def version_of(*body):
        (ruling,) = submit([script(tmp_path / "alice.py", *body)], cup.file, replace=True)
        return ruling.version

    versions = [version_of(), version_of("return turn.legal[-1]"), version_of()]
    assert [*versions, version_of("return (turn.legal[-1])")] == [1, 2, 1, 3]
    (alice,) = storage.entrants(cup.file)
    assert alice.accepted.seconds_a_game > 0
    assert alice.accepted.replaces == 1
