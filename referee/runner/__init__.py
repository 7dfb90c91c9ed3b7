"""The coordinator and its workers, which play whatever a WorkSource lacks."""
