"""The failures that a user is told of in plain words, without a traceback."""


class RefereeError(Exception):
    """The work could not be finished."""

    status = 1


class StorageError(RefereeError):
    """A file cannot be written just now, as when the disk is full or another program locks it."""


class InputError(RefereeError):
    """What the user gave cannot be used. The message names the place, the cause and the way out."""

    status = 2
