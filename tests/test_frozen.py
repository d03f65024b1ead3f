import subprocess
import sys

import pytest

from outread._pyinstaller import hook_dirs
from tests.support import ROOT


def test_a_pyinstaller_build_of_the_example_runs_and_is_small(tmp_path):
    pytest.importorskip("PyInstaller")
    from importlib.metadata import entry_points

    # An installed Outread announces its hook. A checkout that is only on the path cannot.
    announced = any("outread" in each.value for each in entry_points(group="pyinstaller40"))
    flags = [] if announced else ["--additional-hooks-dir", *hook_dirs()]
    build = [sys.executable, "-m", "PyInstaller", *flags, ROOT / "examples" / "duel.py"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    folder = tmp_path / "dist" / "duel"
    run = subprocess.run(folder / "duel", cwd=tmp_path, input=b"guard\n" * 5, capture_output=True)
    assert run.stdout.count(b"It chose") == 5, run.stderr
    assert (tmp_path / "duel.npz").exists()
    assert sum(path.lstat().st_size for path in folder.rglob("*")) < 100e6
