"""Each expected value is what Python 2.7.18 gives."""

import itertools
import random
import string
import sys

import pytest

from outread.bridges.python2 import runtime
from outread.bridges.python2.syntax import compile_python2

CASES = [
    ("x = 7 / 2, -7 / 2, 7 / 2.0, 7.0 / 2", (3, -4, 3.5, 3.5)),
    ("x = [7]\nx[0] /= 2", [3]),
    ("from __future__ import division\nx = 7 / 2", 3.5),
    ("x = 010, 10L, 0xFFL, 0, 1e-05, 2.5e-01, 1.05, 00", (8, 10, 255, 0, 1e-05, 0.25, 1.05, 0)),
    ("x = 1 <> 2, `1 + 1`, ur'\\d'", (True, "2", "\\d")),
    ("x = 'print 1 <> 010 # `/`'  # it's (", "print 1 <> 010 # `/`"),
    ("x = range(2) + range(1), list(xrange(2))", ([0, 1, 0], [0, 1])),
    ("x = map(str, [1])[0], zip('a', 'b')[0], filter(str.isupper, 'aBC')", ("1", ("a", "b"), "BC")),
    ("d = {1: 2}\nx = d.keys()[0], d.values()[0], d.items()[0], d.has_key(3)", (1, 2, (1, 2), 0)),
    ("x = list({1: 2}.iteritems()), iter([5]).next()", ([(1, 2)], 5)),
    ("x = max([(1, 9), (2, 3)], key=lambda (a, b): b)", (1, 9)),
    ("x = [1, 3, 2]\nx.sort(lambda a, b: cmp(b, a))", [3, 2, 1]),
    ("x = 0 > None, None >= None, max(None, -5), sorted([1, None])", (True, True, -5, [None, 1])),
    ("x = round(0.5), round(2.5), round(-1.5), reduce(max, [1, 2])", (1.0, 3.0, -2.0, 2)),
    ("try:\n  raise ValueError, 'no'\nexcept (KeyError, ValueError), e:\n  x = str(e)", "no"),
    ("if 1:\n        x = 1\n\tx += 1", 2),
    ("exec 'x = 4'", 4),
    ("import string\nx = 'RP'.translate(string.maketrans('RPS', 'PSR'))", "PS"),
    ("import random, sys\nx = random.randint(2.0, 2.0), sys.maxint > 1000", (2, True)),
]

PRINTS = """
print "a", 1 / 2
print
if 1: print "b",; print "c"
print ("%d") % 5
print "d" \\
  "e"
print("f")
"""


@pytest.fixture(autouse=True)
def unpatched_library():
    saved = {module: dict(vars(module)) for module in (itertools, random, string, sys)}
    yield
    runtime._patch_library.cache_clear()
    for module, names in saved.items():
        for name in vars(module).keys() - names.keys():
            delattr(module, name)
        vars(module).update(names)


def run(source):
    names = {"__builtins__": runtime.builtin_names()}
    exec(compile_python2(source, "bot.py"), names)
    return names.get("x")


@pytest.mark.parametrize(("source", "expected"), CASES)
def test_it_means_what_it_meant(source, expected):
    assert run(source) == expected


def test_print_is_a_statement(capsys):
    run(PRINTS + "import sys\nprint >>sys.stdout, 'g'")
    assert capsys.readouterr().out == "a 0\n\nb c\n5\nde\nf\ng\n"


def test_an_error_keeps_its_line():
    with pytest.raises(SyntaxError) as error:
        run('print """a\nb"""\nprint (1,\n  2), 3\nx = = 1')
    assert error.value.lineno == 5
