"""An endless contest: who plays next, and the jobs around that. There is no web code here."""
