"""Taking an upload in. Once that has returned, the upload outlasts the server."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Protocol

from django.db import transaction

from referee.contest.ladder.plan import UPLOADS
from referee.web.declined import Declined
from referee.web.models import Person, Upload
from referee.web.quotas import Quotas
from referee.web.visit import Visit


class _Readable(Protocol):
    def read(self, size: int = ..., /) -> bytes: ...


def take_upload(visit: Visit, name: str, size: int, source: _Readable) -> Upload:
    """Raises Declined."""
    assert visit.person
    most_mb = visit.ladder.plan.ladder.upload_mb
    if not size:
        raise Declined("That file is empty. Choose your bot.", HTTPStatus.BAD_REQUEST)
    if size > most_mb * 2**20:
        raise Declined(too_large(most_mb), HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
    quotas = partial(Quotas, visit.contest, visit.entry, visit.ladder.desk.field)
    quotas().require_upload()

    file = Path(secrets.token_hex(8), _safe(name))
    uploads = visit.ladder.folder / UPLOADS
    target = uploads / file
    try:
        _save(source, target)
        with transaction.atomic():
            if not Person.objects.filter(id=visit.person.id, entry=visit.entry.id).exists():
                raise Declined("You were moved to another entry just then. Upload it there.")
            quotas().require_upload()  # A team mate may have been quicker.
            earlier = visit.entry.uploads.order_by("id").last()
            upload = visit.entry.uploads.create(sender=visit.person.name, file=str(file))
    except BaseException:
        shutil.rmtree(target.parent, ignore_errors=True)
        raise
    if earlier:  # Its file is still there if the server failed on it.
        shutil.rmtree((uploads / earlier.file).parent, ignore_errors=True)
    return upload


def too_large(most_mb: int) -> str:
    return f"That file is larger than the limit of {most_mb} MB. Leave out what is not used."


def _safe(name: str) -> str:
    """Its ending is kept, which says what it is."""
    return re.sub(r"[^\w.-]+", "-", re.split(r"[/\\]", name)[-1])[-60:].lstrip(".-") or "bot"


def _save(source: _Readable, target: Path) -> None:
    try:
        target.parent.mkdir()
        with target.open("wb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        message = f"The server cannot keep it: {error.strerror}. That cost no quota."
        raise Declined(message, HTTPStatus.INSUFFICIENT_STORAGE) from None
