"""Run the command line as `python -m chalkproof`."""

from chalkproof.cli import main

raise SystemExit(main())
