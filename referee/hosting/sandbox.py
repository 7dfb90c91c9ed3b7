"""The bubblewrap sandbox that strangers' programs are built and played in."""

from __future__ import annotations

import functools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from referee import bundle
from referee.errors import InputError
from referee.hosting.limits import MOST_PROCESSES
from referee.hosting.program import Program

SOCKET = Path("/run/referee/socket")
SUBMISSION = Path("/run/referee/bot")
"""Where a submission finds its folder, so that a path which its build wrote down stays true."""
_SDK = Path("/run/referee/sdk")
TEMPORARY_BYTES = 64 * 2**20
BUILT_FILE_BYTES = 512 * 2**20

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
# What runtimes need of /etc in order to start.
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "mono", "ssl/openssl.cnf")
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--hostname", "sandbox"),
    *("--cap-drop", "ALL"),  # Root would keep its capabilities otherwise.
    "--new-session",  # Or it could type into the organiser's terminal.
    "--die-with-parent",  # That is the spawning thread, so spawn from one that lasts.
)


@functools.cache
def obstacle() -> str | None:
    """Why no sandbox can start on this machine, with the cure; or None if one can."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian or Ubuntu: apt install bubblewrap)"
    nobody = Program("trial", ("true",), Path("/"), paths=())
    trial = subprocess.run(
        confine(nobody, nobody.command),
        env=environment(nobody),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if trial.returncode:
        needs = "it needs version 0.8 or later, and user namespaces turned on"
        return f"bubblewrap cannot start ({trial.stderr.strip()}); {needs}"
    return None


def require(programs: Iterable[Program]) -> None:
    """Refuse to go on if any of these bots needs a sandbox and none can start."""
    names = [f'"{program.name}"' for program in programs if program.sandboxed]
    if names and obstacle():
        raise InputError(
            f"{', '.join(names)} must run in the sandbox, but {obstacle()}. Mend that, or put "
            "`sandbox = false` in the tournament file if you trust this code with your account."
        )


def environment(program: Program) -> dict[str, str]:
    """All the variables that a sandboxed bot gets. None is inherited."""
    python = _installation(program.interpreter)
    # Packages installed with `pip --user` are found through a HOME that the bot does not get.
    return {
        "PATH": f"{python.executable.parent}:{_SYSTEM_PATH}",
        "PYTHONPATH": os.pathsep.join(map(str, [_SDK, *python.user_packages])),
        "PYTHONDONTWRITEBYTECODE": "1",
        "HOME": "/tmp",
        "TMPDIR": "/tmp",
        "LANG": "C.UTF-8",
        "REFEREE_SANDBOX": "1",
    }


def confine(
    program: Program, command: Sequence[str], socket: Path | None = None, writable: bool = False
) -> list[str]:
    """The command line that runs `command` in a sandbox, where a build may write to its folder."""
    python = _installation(program.interpreter)
    if command[0] == program.interpreter:
        command = [str(python.executable), *command[1:]]
    runtimes = [*_system_paths(), *python.paths]
    temporary = ("--size", str(TEMPORARY_BYTES), "--tmpfs")

    line = [shutil.which("bwrap") or "bwrap", *_ISOLATION, "--proc", "/proc", "--dev", "/dev"]
    line += [*temporary, "/tmp", *temporary, "/dev/shm"]
    for path in runtimes:
        line += ["--ro-bind", str(path), str(path)]
    outer_masks, outer_seals = _masks(program.hidden, runtimes)
    line += outer_masks
    home = SUBMISSION if program.submitted else program.folder
    for path in program.paths:
        mode = "--bind" if writable and path == program.folder else "--ro-bind"
        line += [mode, str(path), str(home if path == program.folder else path)]
    strictly_inside = [path for path in program.hidden if path not in program.paths]
    inner_masks, inner_seals = _masks(strictly_inside, program.paths)
    line += [*inner_masks, "--ro-bind", str(bundle.PACKAGE), str(_SDK / "referee")]
    if socket:
        line += ["--ro-bind", str(socket), str(SOCKET)]
    line += [*outer_seals, *inner_seals, "--remount-ro", "/dev", "--remount-ro", "/"]

    file_bytes = BUILT_FILE_BYTES if writable else TEMPORARY_BYTES
    caps = ["prlimit", f"--nproc={MOST_PROCESSES}", f"--fsize={file_bytes}", "--core=0"]
    return [*line, "--chdir", str(home), "--", *caps, "--", *command]


def _system_paths() -> Iterator[Path]:
    yield from (path for path in map(Path, _SYSTEM) if path.exists())
    for pattern in _SETTINGS:
        yield from (path for path in Path("/etc").glob(pattern) if path.exists())


def _masks(hidden: Sequence[Path], shown: Sequence[Path]) -> tuple[list[str], list[str]]:
    """Options that cover what is hidden inside what is shown, and that then seal the covers."""
    masks, seals = [], []
    covered: list[Path] = []
    real_shown = [(folder, folder.resolve()) for folder in shown]
    for real in sorted(path.resolve() for path in hidden if path.exists()):
        if any(map(real.is_relative_to, covered)):
            continue
        for folder, real_folder in real_shown:
            if real != real_folder and real.is_relative_to(real_folder):
                place = str(folder / real.relative_to(real_folder))
                masks += ["--tmpfs", place] if real.is_dir() else ["--ro-bind", os.devnull, place]
                seals += ["--remount-ro", place] if real.is_dir() else []
                covered.append(real)
    return masks, seals


class _Installation:
    """Where an interpreter and its packages are, which may be under somebody's home folder."""

    _QUESTION = (
        "import json, site, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix,"
        " site.ENABLE_USER_SITE and site.getusersitepackages()]))"
    )

    def __init__(self, interpreter: str) -> None:
        try:
            answer = subprocess.check_output([interpreter, "-c", self._QUESTION], cwd="/")
            executable, prefix, base, user = json.loads(answer.splitlines()[-1])
        except (OSError, subprocess.CalledProcessError, ValueError, IndexError):
            raise InputError(f'"{interpreter}" does not run as a Python interpreter') from None
        self.executable = Path(executable)
        self.user_packages = [Path(user)] if user and Path(user).is_dir() else []
        folders = [Path(prefix), Path(base), *self.user_packages]
        # A virtual environment's interpreter is a chain of links, which must be whole inside.
        link, links = self.executable, []
        while link.is_symlink():
            links.append(link)
            link = Path(os.path.normpath(link.parent / link.readlink()))
        self.paths: list[Path] = []
        for path in [*folders, *links, link]:
            shown = [*map(Path, _SYSTEM), *self.paths]
            if path != Path("/") and not any(map(path.is_relative_to, shown)):
                self.paths.append(path)


_installation = functools.cache(_Installation)
