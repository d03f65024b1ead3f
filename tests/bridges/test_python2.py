"""Each expected value is what Python 2.7.18 gives."""

import math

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
    (
        "import math\nx = math.floor(7.5) / 2, math.ceil(2.5) / 2, str(math.floor(1))",
        (3.5, 1.5, "1.0"),
    ),
    ("from math import *\nx = (floor(7.5) + 2) / 2, sqrt(4)", (4.5, 2.0)),
    ("import random\nx = random.sample(set('R'), 1), random.sample({'P': 1}, 1)", (["R"], ["P"])),
    ("import zlib\nx = len(zlib.compress('R' * 99)), zlib.crc32('RPSR')", (12, 940509386)),
    ("import bz2\nx = bz2.decompress(bz2.compress('RPS')) + 'R'", "RPSR"),
    ("x = 'RP'.encode('hex'), 'RP'.encode('zlib').decode('zlib')", ("5250", "RP")),
    ("import hashlib\nh = hashlib.md5('a')\nh.update('bc')\nx = h.hexdigest()[:6]", "900150"),
    ("import sha\nx = ord(sha.new('abc').digest()[0])", 169),
    ("import time\nx = 0 <= time.clock() <= time.clock()", True),
    ("import operator, cPickle, Queue\nx = operator.div(7, 2), Queue.Queue().qsize()", (3, 0)),
    (
        "class A:\n def __init__(s, n): s.n = n\n def __cmp__(s, o): return cmp(o.n, s.n)\n"
        "x = max(A(1), A(2)).n, A(1) == A(1), [a.n for a in sorted([A(1), A(2)])]",
        (1, True, [2, 1]),
    ),
    (
        "class A:\n def __nonzero__(s): return False\n def __div__(s, o): return o\n"
        "x = bool(A()), A() / 3",
        (False, 3),
    ),
    (
        "class A(object):\n def __eq__(s, o): return False\nx = len({A(): 1}), apply(abs, [-1])",
        (1, 1),
    ),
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


def test_a_script_in_python_3_can_index_by_a_floor_and_the_real_library_is_unchanged():
    assert run("import math\nx = 'RPS'[(math.floor(4.5) + 1) % 3], 'RPS'[round(0.9)]") == ("S", "P")
    assert type(math.floor(4.5)) is int


def test_an_error_keeps_its_line():
    with pytest.raises(SyntaxError) as error:
        run('print """a\nb"""\nprint (1,\n  2), 3\nx = = 1')
    assert error.value.lineno == 5
