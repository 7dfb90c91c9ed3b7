"""Zheng Fen, at many tables at once."""
