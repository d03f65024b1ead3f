"""Python 2's standard library, where contest bots rely on what has changed.

A script imports changed copies of the modules, so the library itself and NumPy see the real ones.
Python 2's strings were bytes, so text stands for bytes here, one character for each.
"""

import base64
import codecs
import collections.abc
import hashlib
import importlib
import itertools
import math
import random
import string
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import ModuleType
from typing import Any

Function = Callable[..., Any]

BYTES = "latin-1"
BINARY_CODECS = ("base64", "bz2", "hex", "zip", "zlib")

RENAMED = {
    "__builtin__": "builtins",
    "cPickle": "pickle",
    "cStringIO": "io",
    "md5": "hashlib",
    "Queue": "queue",
    "sets": "builtins",
    "sha": "hashlib",
    "StringIO": "io",
    "UserDict": "collections",
}


class WholeFloat(float):
    """What `math.floor` gives: a float, which a script in Python 3's syntax may use as an index."""

    def __index__(self) -> int:
        return int(self)


def _staying_whole(name: str) -> Function:
    def method(self: float, other: object) -> Any:
        result = getattr(float, name)(self, other)
        return WholeFloat(result) if isinstance(other, int | WholeFloat) else result

    return method


for _name in ("add", "sub", "mul", "mod", "floordiv"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(WholeFloat, _method, _staying_whole(_method))


def import_module(
    name: str, scope: Any = None, inner: Any = None, wanted: Sequence[str] = (), level: int = 0
) -> ModuleType:
    if not level and (name in RENAMED or name in _changes()):
        return _changed_module(name)
    return __import__(name, scope, inner, wanted, level)


def encode(text: str, codec: str = "utf-8", *errors: str) -> Any:
    if codec in BINARY_CODECS:
        return _on_text(codecs.getencoder(codec))(text)[0].decode(BYTES)
    return text.encode(codec, *errors)


def decode(text: str, codec: str = "utf-8", *errors: str) -> Any:
    if codec in BINARY_CODECS:
        return _on_text(codecs.getdecoder(codec))(text)[0].decode(BYTES)
    return text.encode(BYTES).decode(codec, *errors)


@cache
def _changed_module(name: str) -> ModuleType:
    module = ModuleType(name)
    real = importlib.import_module(RENAMED.get(name, name))
    changes = _changes().get(name, {})
    public = [key for key in (*vars(real), *changes) if not key.startswith("_")]
    # Names are looked up late, since `sys.stdout` changes from game to game.
    vars(module).update(changes, __getattr__=partial(getattr, real), __all__=public)
    return module


def _on_text(function: Function) -> Function:
    """A function of bytes that takes text too, and gives text back for it."""

    def call(*arguments: Any) -> Any:
        result = function(
            *(each.encode(BYTES) if type(each) is str else each for each in arguments)
        )
        given_text = any(type(each) is str for each in arguments)
        return result.decode(BYTES) if given_text and isinstance(result, bytes) else result

    return call


class _Hash:
    def __init__(self, name: str, data: str | bytes = b"") -> None:
        self._hash = hashlib.new(name)
        self.update, self.hexdigest = _on_text(self._hash.update), self._hash.hexdigest
        self._given_text = isinstance(data, str) or not data
        self.update(data)

    def digest(self) -> str | bytes:
        return self._hash.digest().decode(BYTES) if self._given_text else self._hash.digest()


def _taking_whole_floats(draw: Function) -> Function:
    return lambda *bounds: draw(*(int(bound) if bound % 1 == 0 else bound for bound in bounds))


def _signed(checksum: Function) -> Function:
    return lambda *arguments: (_on_text(checksum)(*arguments) + 2**31) % 2**32 - 2**31


def _divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


@cache
def _changes() -> dict[str, dict[str, Any]]:
    import bz2
    import zlib

    hashes = {name: partial(_Hash, name) for name in hashlib.algorithms_guaranteed}
    containers = ("Callable", "Iterable", "Mapping", "MutableMapping", "Sequence", "Set")
    methods = "count find index lower replace rfind split strip translate upper"
    return {
        "base64": {name: _on_text(getattr(base64, name)) for name in ("b64decode", "b64encode")},
        "bz2": {"compress": _on_text(bz2.compress), "decompress": _on_text(bz2.decompress)},
        "collections": {name: getattr(collections.abc, name) for name in containers},
        "hashlib": hashes | {"new": _Hash},
        "itertools": {
            "ifilter": filter,
            "ifilterfalse": itertools.filterfalse,
            "imap": map,
            "izip": zip,
            "izip_longest": itertools.zip_longest,
        },
        "math": {
            "ceil": lambda number: WholeFloat(math.ceil(number)),
            "factorial": _taking_whole_floats(math.factorial),
            "floor": lambda number: WholeFloat(math.floor(number)),
        },
        "md5": {"new": hashes["md5"], "md5": hashes["md5"]},
        "operator": {"div": _divide, "idiv": _divide},
        "random": {
            "randint": _taking_whole_floats(random.randint),
            "randrange": _taking_whole_floats(random.randrange),
            "sample": lambda population, k: random.sample(list(population), k),
        },
        "sets": {"Set": set, "ImmutableSet": frozenset},
        "sha": {"new": hashes["sha1"], "sha": hashes["sha1"]},
        "string": {
            "atof": float,
            "atoi": int,
            "join": lambda words, separator=" ": separator.join(words),
            "letters": string.ascii_letters,
            "lowercase": string.ascii_lowercase,
            "maketrans": str.maketrans,
            "uppercase": string.ascii_uppercase,
            **{name: getattr(str, name) for name in methods.split()},
        },
        "sys": {"maxint": sys.maxsize},
        "time": {"clock": time.process_time},
        "zlib": {
            "adler32": _signed(zlib.adler32),
            "compress": _on_text(zlib.compress),
            "crc32": _signed(zlib.crc32),
            "decompress": _on_text(zlib.decompress),
        },
    }
