"""The site on Django's test client. Its children are this process, and its bots are scripts."""

import pytest

from referee.tournament.file.keys import LadderKeys
from referee.web.configuration import configure

QUICK_HASHES = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(scope="session")
def django(tmp_path_factory):
    from django.conf import settings

    configure(LadderKeys(), tmp_path_factory.mktemp("django"), "127.0.0.1")
    settings.PASSWORD_HASHERS = QUICK_HASHES


@pytest.fixture
def club(django, tmp_path):
    from tests.web.clubs import open_club

    with open_club(tmp_path) as opened:
        yield opened
