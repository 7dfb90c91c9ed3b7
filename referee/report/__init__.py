"""What people read: terminal tables, transcripts, the HTML report and its viewer."""
