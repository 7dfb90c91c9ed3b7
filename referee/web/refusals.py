"""A request that is not carried out."""

from http import HTTPStatus
from typing import NamedTuple

REFUSAL = "referee.web.refusal"
"""Under which a request's environment has its Refusal, while the form's page is drawn."""


class RequestRefused(Exception):
    """Its message is for whoever asked, and says what they can do."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.CONFLICT) -> None:
        super().__init__(message)
        self.status = status


class Refusal(NamedTuple):
    route: str
    """The name of the route that was refused, by which a page finds its form."""
    message: str
    page: str
    """The address of that page."""
