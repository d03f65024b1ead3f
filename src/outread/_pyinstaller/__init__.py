"""PyInstaller finds this folder through the entry point `pyinstaller40`, and reads its hook."""

from pathlib import Path


def hook_dirs() -> list[str]:
    return [str(Path(__file__).parent)]
