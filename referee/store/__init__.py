"""The results store, its migrations, and the tables and exports that are read from it."""
