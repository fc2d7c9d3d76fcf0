"""Progress bars, on standard error and only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(description: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount of work done. Short work shows no bar."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from tqdm import tqdm

    with tqdm(
        desc=description, total=total, unit=unit, unit_scale=unit == "B", leave=False, delay=0.5
    ) as bar:
        yield bar.update
