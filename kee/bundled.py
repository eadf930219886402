"""The data files that are installed with kee."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
REINSTALL = "Install kee again."
