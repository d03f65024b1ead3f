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


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("constants", "1", "5", (20, 0)),
        ("inner", "+ STEP", "- STEP", (8, 0)),
        ("unrelated", "1", "5", (12, 1)),
    ],
)
def test_a_kernel_is_compiled_again_only_when_a_source_that_it_uses_changes(
    tmp_path, module, old, new, expected
):
    package = tmp_path / "toy"
    package.mkdir()
    for name, source in SOURCES.items():
        (package / f"{name}.py").write_text(source)
    assert answer_and_cache_hits(tmp_path) == (12, 0)

    (package / f"{module}.py").write_text(SOURCES[module].replace(old, new))

    assert answer_and_cache_hits(tmp_path) == expected
