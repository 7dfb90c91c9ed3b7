"""Released ones never change: `make migration` adds the next."""
