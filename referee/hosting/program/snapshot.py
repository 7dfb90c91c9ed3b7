"""A bot's files packed up, to run the same version elsewhere or after the originals change."""

from __future__ import annotations

import dataclasses
import io
import os
import tarfile
from dataclasses import dataclass
from pathlib import Path

from referee.hosting.program.contents import Contents, is_bare_link
from referee.hosting.program.description import Program


@dataclass(frozen=True)
class Snapshot:
    program: Program
    version: str
    root: Path
    """The folder that held all the files, and to which their names in the archive are relative."""
    archive: bytes

    @classmethod
    def pack(cls, contents: Contents) -> Snapshot:
        program = contents.program
        root = Path(os.path.commonpath([program.folder, *program.paths]))
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            for file in contents.files:
                source = file if is_bare_link(program, file) else file.resolve()
                archive.add(source, str(file.relative_to(root)), recursive=False)
        return cls(program, contents.version, root, buffer.getvalue())

    def unpack(self, parent: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as archive:
            # Not as an argument, which Python lacks before 3.11.4.
            archive.extraction_filter = getattr(tarfile, "tar_filter", None)
            archive.extractall(parent / self.version)

    def program_in(self, parent: Path) -> Program:
        """The bot, as it runs from the files that `unpack` put on `parent`."""
        home = parent / self.version
        folder = home / self.program.folder.relative_to(self.root)
        return dataclasses.replace(self.program, folder=folder, paths=(home,))
