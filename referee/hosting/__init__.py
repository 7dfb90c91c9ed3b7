"""Running bot programs: manifest, process, sandbox, endpoint, clock and faults."""
