"""A request that is not carried out."""

from http import HTTPStatus


class Declined(Exception):
    """Its message is for whoever asked, and says what they can do."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.CONFLICT) -> None:
        super().__init__(message)
        self.status = status
