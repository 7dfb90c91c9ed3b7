"""A bot's files packed up, to run the same version on another machine."""

from __future__ import annotations

import dataclasses
import hashlib
import io
import os
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from referee.hosting.program.contents import is_bare_link, visible_paths, walk
from referee.hosting.program.description import Program


@dataclass(frozen=True)
class Snapshot:
    program: Program
    archive: bytes
    """A tar file with the files under their whole paths, so that relative paths still work."""
    digest: str

    @classmethod
    def pack(cls, program: Program, files: Iterable[Path] | None = None) -> Snapshot:
        """Pack these `files`, whose paths begin with the real path of the folder, or else all."""
        folder = program.folder.resolve()

        def placed(path: Path) -> Path:
            return Path(os.path.normpath(folder / os.path.relpath(path, program.folder)))

        if files is None:
            files = map(placed, walk(dataclasses.replace(program, paths=visible_paths(program))))
        program = dataclasses.replace(program, folder=folder, paths=(*map(placed, program.paths),))
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for file in sorted({*program.paths, *files}):
                source = file if is_bare_link(program, file) else file.resolve()
                archive.add(source, str(file.relative_to("/")), recursive=False)
        return cls(program, buffer.getvalue(), hashlib.sha256(buffer.getvalue()).hexdigest()[:16])

    def unpack(self, root: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as archive:
            # Not as an argument, which Python lacks before 3.11.4.
            archive.extraction_filter = getattr(tarfile, "tar_filter", None)
            archive.extractall(root)

    def program_under(self, root: Path) -> Program:
        """Return the bot as it runs from the files that `unpack` put under `root`."""
        folder, *paths = (
            root / p.relative_to("/") for p in (self.program.folder, *self.program.paths)
        )
        return dataclasses.replace(self.program, folder=folder, paths=tuple(paths))
