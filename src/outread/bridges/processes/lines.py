"""Another program, talked to in lines, that can neither hang this one nor outlive it.

The program leads a process group of its own, and the whole group is killed with it. This is no
sandbox: a process that deliberately leaves the group is not followed.
"""

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO, NamedTuple, NoReturn

from outread.core.errors import Forfeit, NotInstalled, SpecError, quoted
from outread.core.files import MEGABYTE

MOST_OUTPUT = MEGABYTE
MOST_STDERR = 16 * MEGABYTE
"""Both limits are on what follows one request."""

KEPT_STDERR = 1 << 16
LONGEST_LAST_WORDS = 200
CHUNK = 1 << 16
PULSE_SECONDS = 0.1

# Reads a process group's number, then waits for its input to close, as it does however we die.
_GUARD = ("/bin/sh", "-c", 'read group && { read _; kill -s KILL -- "-$group"; }')


_CANNOT_START = re.compile(
    r"No module named|ImportError|SyntaxError|Cannot find (module|package)|LoadError|Can't locate"
    r"|shared librar|main class|Unable to access jarfile|(command|: \S+:) not found"
    r"|No such file|(can't|cannot|could not|failed to|unable to) (open|load)",
    re.IGNORECASE,
)
"""What interpreters and engines say when a file or a library is missing."""


class OutOfTime(Forfeit):
    """The program took too long."""


def split_command(command: str) -> list[str]:
    """A command's words, by this platform's quoting. No shell is involved."""
    try:
        if sys.platform == "win32":
            words = [word.replace('"', "") for word in shlex.split(command, posix=False)]
        else:
            words = shlex.split(command)
    except ValueError as error:
        cause = str(error).lower()
        raise SpecError(f"cannot read the command {quoted(command)}: {cause}") from None
    if not words:
        raise SpecError("the command is empty; expected a program and its arguments")
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111  # Path would tidy the word


class _Deadline(NamedTuple):
    seconds: float
    at: float


class LineProcess:
    """A running program. `send` it a request, then `read_line` its answer.

    If it dies, stalls or floods its output, it is killed and `Forfeit` says why. If it dies of a
    missing file or library before it has said a word, that is `NotInstalled`.
    """

    def __init__(
        self,
        words: Sequence[str],
        *,
        name: str = "the program",
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.name, self._words, self._has_spoken = name, words, False
        guard = _start_guard()
        try:
            self._child = _start(words, environment)
        except BaseException:
            _stop(guard)
            raise
        self._kill = weakref.finalize(self, _kill_group, self._child, guard)
        if guard and guard.stdin:
            guard.stdin.write(b"%d\n" % self._child.pid)
        pipes = self._child.stdin, self._child.stdout, self._child.stderr
        self._input, self._output, self._errors = map(_without_blocking, pipes)
        self._open = [self._output, self._errors]
        self._unread = bytearray()
        self._stderr = bytearray()
        self._room = {self._output: MOST_OUTPUT, self._errors: MOST_STDERR}
        self._deadline = _Deadline(0, 0)

    @property
    def running(self) -> bool:
        """False once it has been closed, or has forfeited."""
        return self._kill.alive

    @property
    def stderr(self) -> str:
        """The end of what it has written to standard error."""
        return self._stderr.decode(errors="replace")

    def take_stderr(self) -> str:
        """As `stderr`, but only what is new since this was last called."""
        if self.running:
            self._take(self._errors)
        text = self.stderr
        self._stderr.clear()
        return text

    def send(self, line: str, seconds: float) -> None:
        """Send a line. It has `seconds` to take it, and to write its whole answer."""
        if not self.running:
            raise Forfeit(f"{self.name} is no longer running")
        self._deadline = _Deadline(seconds, time.monotonic() + seconds)
        self._room = {self._output: MOST_OUTPUT - len(self._unread), self._errors: MOST_STDERR}
        data = memoryview(f"{line}\n".encode())
        while data:
            try:
                data = data[os.write(self._input, data) :]
            except BlockingIOError:
                self._listen(writing=True)
            except OSError:
                self._died("stopped reading its input")

    def read_line(self) -> str:
        """The next line of its standard output, without the line ending."""
        while (end := self._unread.find(b"\n")) < 0:
            if self._output not in self._open:
                self._died("closed its output")
            self._listen()
        line = self._unread[:end].decode(errors="replace").rstrip("\r")
        del self._unread[: end + 1]
        return line

    def fail(self, what: str) -> NoReturn:
        """Kill it, and forfeit because of `what` it did."""
        self.close()
        raise Forfeit(f"{self.name} {what}")

    def close(self, *, grace: float = 0) -> None:
        """Close its input, give it `grace` seconds to leave, then kill all that it started."""
        if not self.running:
            return
        try:
            if grace and self._child.stdin:
                self._child.stdin.close()
                self._exit_status(grace)
            self._take(self._errors)
        finally:
            self._kill()

    def _listen(self, *, writing: bool = False) -> None:
        """Wait a moment for the pipes, and take what has come."""
        left = self._deadline.at - time.monotonic()
        ready = _wait(self._open, self._input if writing else None, min(left, PULSE_SECONDS))
        heard = [pipe for pipe in ready if self._take(pipe)]
        for pipe in heard:
            if self._room[pipe] < 0:
                most = MOST_OUTPUT if pipe == self._output else MOST_STDERR
                self.fail(f"flooded its output with over {most // MEGABYTE} MB for one request")
        if self._output in heard:
            return
        # A process that it started may hold the pipes open, so silence is all that shows a crash.
        if self._child.poll() is not None and not self._take(self._output):
            self._died("ended")
        if left <= 0:
            self.close()
            raise OutOfTime(f"{self.name} gave no answer within {self._deadline.seconds:g} s")

    def _take(self, pipe: int) -> bool:
        try:
            data = os.read(pipe, CHUNK)
        except BlockingIOError:
            return False
        self._room[pipe] -= len(data)
        if not data:
            self._open = [other for other in self._open if other != pipe]
        elif pipe == self._output:
            self._unread += data
            self._has_spoken = True
        else:
            self._stderr += data
            del self._stderr[:-KEPT_STDERR]
        return bool(data)

    def _exit_status(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)
        return self._child.returncode

    def _died(self, otherwise: str) -> NoReturn:
        status = self._exit_status(1)
        self.close()
        if status is None:
            what = otherwise
        elif status < 0:
            what = f"crashed ({(signal.strsignal(-status) or str(-status)).lower()})"
        else:
            what = f"exited with status {status}"
        lines = self.stderr.strip().splitlines()
        missing = [line for line in lines if _CANNOT_START.search(line)]
        if status and missing and not self._has_spoken:
            raise NotInstalled(
                f"{quoted(shlex.join(self._words))} cannot start: {_last_words(missing)}; "
                "install what it needs, or correct the command"
            )
        self.fail(f"{what}: {_last_words(lines)}" if lines else what)


def _last_words(lines: Sequence[str]) -> str:
    return "".join(char for char in lines[-1].strip()[:LONGEST_LAST_WORDS] if char.isprintable())


def _start(words: Sequence[str], environment: Mapping[str, str] | None) -> subprocess.Popen[bytes]:
    if not hasattr(os, "set_blocking"):
        raise NotInstalled("on Windows, outside players need Python 3.12 or later")
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            words, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        )
    except FileNotFoundError:
        if shutil.which(words[0]):
            raise SpecError(
                f"cannot run {quoted(words[0])}: the interpreter that it names is not there; "
                "check its #! line, and save it without Windows line endings"
            ) from None
        raise NotInstalled(
            f"there is no program {quoted(words[0])}; install it, or give its full path"
        ) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise SpecError(f"cannot run {quoted(words[0])}: {cause.lower()}") from None


def _start_guard() -> subprocess.Popen[bytes] | None:
    """A process that kills the program's group if we are killed before we can."""
    if sys.platform == "win32":
        return None
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        _GUARD, 0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True
    )


def _kill_group(child: subprocess.Popen[bytes], guard: subprocess.Popen[bytes] | None) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True)
        else:
            os.killpg(child.pid, signal.SIGKILL)
    _stop(guard)
    _stop(child)


def _stop(process: subprocess.Popen[bytes] | None) -> None:
    if process:
        with process:  # Closes its pipes and collects its exit status.
            process.kill()


def _without_blocking(pipe: IO[bytes] | None) -> int:
    assert pipe is not None
    os.set_blocking(pipe.fileno(), False)
    return pipe.fileno()


def _wait(readers: list[int], writer: int | None, seconds: float) -> list[int]:
    """Wait until a pipe is ready, and return the readers that are worth trying."""
    if sys.platform == "win32":  # It cannot wait on pipes.
        time.sleep(0.001)
        return readers
    pipes = select.poll()
    for pipe in readers:
        pipes.register(pipe, select.POLLIN)
    if writer is not None:
        pipes.register(writer, select.POLLOUT)
    return [pipe for pipe, _ in pipes.poll(max(seconds, 0) * 1000) if pipe != writer]
