"""The site as a Django app."""

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "referee.web"
    label = "site"  # The tables of every stored ladder are named after it.
