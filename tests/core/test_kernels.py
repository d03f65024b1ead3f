"""The cache of compiled kernels, tried on a small package in fresh processes."""

import subprocess
import sys

import pytest

SOURCES = {
    "__init__": "",
    "constants": "STEP = 1\n",
    "unrelated": "SIZE = 1\n",
    "inner": (
        "from outread.core.kernels import leaf_kernel\n"
        "from toy.constants import STEP\n"
        "@leaf_kernel\n"
        "def step(number): return number + STEP\n"
    ),
    "outer": (
        "from outread.core.kernels import kernel\n"
        "from toy import inner\n"
        "@kernel\n"
        "def twice(number): return inner.step(inner.step(number))\n"
    ),
}
PROGRAM = "from toy.outer import twice; print(twice(10), sum(twice.stats.cache_hits.values()))"


def answer_and_cache_hits(folder):
    printed = subprocess.check_output([sys.executable, "-B", "-c", PROGRAM], cwd=folder, text=True)
    return tuple(map(int, printed.split()))


@pytest.fixture
def package(tmp_path):
    """The package, with its kernels compiled once."""
    folder = tmp_path / "toy"
    folder.mkdir()
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source)
    assert answer_and_cache_hits(tmp_path) == (12, 0)
    return folder


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("constants", "1", "5", (20, 0)),
        ("inner", "+ STEP", "- STEP", (8, 0)),
        ("unrelated", "1", "5", (12, 1)),
    ],
)
def test_a_kernel_is_compiled_again_only_when_a_source_that_it_uses_changes(
    package, module, old, new, expected
):
    (package / f"{module}.py").write_text(SOURCES[module].replace(old, new))
    assert answer_and_cache_hits(package.parent) == expected


def test_a_cache_that_cannot_be_read_is_replaced(package):
    indexes = list(package.glob("__pycache__/*.nbi"))
    assert len(indexes) == 2
    for index in indexes:
        index.write_bytes(b"")
    assert answer_and_cache_hits(package.parent) == (12, 0)
    assert answer_and_cache_hits(package.parent) == (12, 1)
