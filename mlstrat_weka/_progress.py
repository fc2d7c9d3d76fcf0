"""Progress bars, on standard error and only on a terminal, or told to a window."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, int, int | None, str], None]
"""Is told the description, the amount done, the total and the unit."""

WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
"""Where it is set, it takes the place of the bars."""

_DELAY_SECONDS = 0.5


@contextmanager
def progress(description: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount of work done. Short work shows no bar."""
    if watcher := WATCHER.get():
        yield _telling(watcher, description, total, unit)
        return
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda amount: None
        return
    with ExitStack() as stack:
        started, done, bar = time.monotonic(), 0, None

        def advance(amount: int) -> None:
            # The bar is made late, since even a hidden one costs more than a small split.
            nonlocal done, bar
            done += amount
            if bar is not None:
                bar.update(amount)
            elif time.monotonic() - started > _DELAY_SECONDS:
                from tqdm import tqdm

                is_large = unit in ("B", "step")
                bar = tqdm(
                    desc=description,
                    total=total,
                    initial=done,
                    unit=unit,
                    unit_scale=is_large,
                    leave=False,
                )
                stack.callback(bar.close)

        yield advance


def _telling(
    watcher: Watcher, description: str, total: int | None, unit: str
) -> Callable[[int], None]:
    done = 0

    def advance(amount: int) -> None:
        nonlocal done
        done += amount
        watcher(description, done, total, unit)

    advance(0)
    return advance
