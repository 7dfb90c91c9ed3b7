"""The SQLite file of a results folder. All SQL is here."""
