"""The `formica` command, which is also `python -m formica`."""

from arena.cli import main as main

if __name__ == "__main__":
    main()
