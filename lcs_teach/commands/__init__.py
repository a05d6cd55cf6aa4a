"""One module for each `lcs-teach` command, and what they share. None of it is public API."""
