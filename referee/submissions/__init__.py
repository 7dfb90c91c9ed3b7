"""Strangers' bots as files: unpacking, inspecting and keeping them."""
