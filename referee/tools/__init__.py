"""A bot author's tools: starters, checks, analysis, tuning and playing by hand."""
