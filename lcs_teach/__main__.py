"""`python -m lcs_teach` is the `lcs-teach` command."""

from lcs_teach.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
