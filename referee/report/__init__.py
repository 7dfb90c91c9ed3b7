"""Presents results as terminal tables, transcripts, the HTML report and its viewer."""
