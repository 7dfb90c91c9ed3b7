"""A request that is not carried out."""

from http import HTTPStatus
from typing import NamedTuple

REFUSAL = "referee.web.refusal"
"""The key in a request's environment for its Refusal, while the form's page is drawn."""


class RequestRefused(Exception):
    """Raised with a message that tells whoever asked what they can do instead."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.CONFLICT) -> None:
        super().__init__(message)
        self.status = status


class Refusal(NamedTuple):
    route: str
    """The name of the route that was refused, by which a page finds its form."""
    message: str
    page: str
    """The address of that page."""
