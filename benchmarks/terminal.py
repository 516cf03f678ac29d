"""Runs a program in a pseudo-terminal, and reads what it draws as a terminal would get it."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
from time import perf_counter

ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$ ]*[a-zA-Z]")
VALUELAB = (sys.executable, "-m", "tui")


class Terminal:
    def __init__(self, *command: str, size=(80, 24), **environment: str):
        self.screen, self.tty = pty.openpty()
        fcntl.ioctl(self.tty, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        env = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **environment}
        env |= {"COLUMNS": str(size[0]), "LINES": str(size[1])}
        self.output, self.began = b"", perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.tty)
        self.process = subprocess.Popen(command, env=env, start_new_session=True, **streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.tty)
        self.hang_up()

    def hang_up(self) -> None:
        if self.screen is not None:
            os.close(self.screen)
            self.screen = None

    @property
    def text(self) -> str:
        """All that was drawn since the last key."""
        return ESCAPES.sub("", self.output.decode(errors="replace"))

    def _read(self, seconds: float) -> None:
        if select.select([self.screen], [], [], seconds)[0]:
            self.output += os.read(self.screen, 1 << 20)

    def send(self, keys: str = "") -> None:
        self._read(0)
        self.output, self.began = b"", perf_counter()
        os.write(self.screen, keys.encode())

    def wait_for(self, pattern: str, patience: float = 60) -> float:
        """Seconds from the last key, or from the start, until this was drawn."""
        while not re.search(pattern, self.text):
            if perf_counter() - self.began > patience:
                raise TimeoutError(f"{pattern!r} was not drawn. Instead:\n{self.text[-2000:]}")
            self._read(0.05)
        return perf_counter() - self.began

    def watch(self, seconds: float) -> str:
        """What is drawn over the next seconds."""
        self.send()
        while perf_counter() - self.began < seconds:
            self._read(0.01)
        return self.text
