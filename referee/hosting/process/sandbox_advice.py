"""What to do where the system forbids bubblewrap its namespaces."""

from __future__ import annotations

import contextlib
from pathlib import Path

_APPARMOR = """\
AppArmor restricts user namespaces here, as on Ubuntu 24.04. To allow them to bubblewrap alone:
  echo 'abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' \
| sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap"""
_DOCKER = """\
Docker forbids that by default. Start the container with:
  --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
--security-opt systempaths=unconfined"""
_PODMAN = """\
Podman forbids that by default. Start the container with:
  --security-opt unmask=ALL --security-opt label=disable"""
_SWITCH = "User namespaces are turned off. To turn them on:\n  sudo sysctl -w {setting}"
_UNKNOWN = "It needs version 0.6 or later, and the right to make user namespaces."


def cure(bwrap: str, root: Path = Path("/")) -> str:
    """Return advice for the system whose files are under `root`."""

    def setting(name: str) -> str:
        with contextlib.suppress(OSError):
            return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
        return ""

    cures = [_DOCKER] * (root / ".dockerenv").exists()
    cures += [_PODMAN] * (root / "run/.containerenv").exists()
    if setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        # A container shares its host's kernel, and so this restriction too.
        cures.append("On the host: " * bool(cures) + _APPARMOR.format(bwrap=Path(bwrap).resolve()))
    for name, on in (("kernel.unprivileged_userns_clone", 1), ("user.max_user_namespaces", 10_000)):
        if setting(name) == "0":
            cures.append(_SWITCH.format(setting=f"{name}={on}"))
    return "\n".join(cures) or _UNKNOWN
