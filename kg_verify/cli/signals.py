"""SIGTERM and SIGHUP end a command only after its workers are stopped and its temporary files removed."""

import signal
from collections.abc import Callable

_ENDING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


def on_ending(end: Callable[[int], object]) -> None:
    """Has the first such signal call `end` with the exit status. One that is ignored, as under `nohup`, stays so."""
    heeded = [number for number in _ENDING if signal.getsignal(number) != signal.SIG_IGN]

    def handle(received: int, _: object) -> None:
        for number in heeded:  # A second one must not cut the cleaning short.
            signal.signal(number, lambda *_: None)
        end(128 + received)

    for number in heeded:
        signal.signal(number, handle)
