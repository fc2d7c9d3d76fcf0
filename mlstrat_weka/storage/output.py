"""Output that appears whole or not at all."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mlstrat_weka.errors import InputError

_StrPath = str | os.PathLike[str]

_LOCK = ".mlstrat.lock"
# The lock is held only while files are renamed, so a longer wait means a stopped process.
_LOCK_SECONDS = 60

# `kill`, a closed terminal, and Ctrl-Break on Windows. No system has all three.
_ENDING_SIGNALS = [
    getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)
]


def require_free(
    paths: Collection[Path], *, force: bool = False, inputs: Collection[_StrPath] = ()
) -> None:
    """Refuse to write over an input or a folder, and over any other file unless forced.

    The paths share a folder. The refusal names every file that forcing would cost.
    """
    taken = [path for path in paths if os.path.lexists(path)]
    for path in taken:
        if path.exists() and any(Path(i).exists() and path.samefile(i) for i in inputs):
            raise InputError(f"{path} is an input, which is never replaced. Choose another --out")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose another --out")
    if taken and not force:
        verb = "exists" if len(taken) == 1 else "exist"
        names = ", ".join([str(taken[0]), *(path.name for path in taken[1:])])
        raise InputError(f"{names} {verb} already. Pass --force to replace")
    for folder in {path.parent for path in paths}:
        _nearest_folder(folder)


@contextmanager
def new_files(
    folder: _StrPath,
    *,
    force: bool = False,
    inputs: Collection[_StrPath] = (),
    obsolete: Collection[str] | Callable[[], Collection[str]] = (),
    seal: str | None = None,
) -> Iterator[Path]:
    """Yield an empty folder, whose files move to ``folder`` if the block ends without an error.

    The files named ``obsolete`` go at the same time. Other files in ``folder`` are left alone.
    Runs into one folder move their files in turn, and a function ``obsolete`` is called when the
    turn has come. The file named ``seal`` goes first and comes last, so it marks a whole result.
    """
    folder = Path(folder).resolve() if ".." in Path(folder).parts else Path(folder)
    base = _nearest_folder(folder)
    # On the same file system as the result, so that moving is only renaming. Not from mkdtemp:
    # on Windows, files keep that folder's private access rights after they have left it.
    scratch = base / f".mlstrat-{secrets.token_hex(8)}"
    try:
        with _termination_as_interrupt():
            absent = folder.relative_to(base).parts
            staged = scratch.joinpath("new", *absent)
            staged.mkdir(parents=True)
            yield staged
            if absent and _moved_whole(scratch / "new" / absent[0], base / absent[0]):
                return
            with _turn_in(folder):
                names = [p.relative_to(staged).as_posix() for p in staged.rglob("*") if p.is_file()]
                names.sort(key=lambda name: (name == seal, name))
                gone = {*names, *(obsolete() if callable(obsolete) else obsolete)}
                require_free([folder / name for name in sorted(gone)], force=force, inputs=inputs)
                aside = [
                    (folder / name, scratch / "old" / name)
                    for name in sorted(gone, key=lambda name: (name != seal, name))
                    if os.path.lexists(folder / name)
                ]
                _move_all([*aside, *((staged / name, folder / name) for name in names)])
    except OSError as error:
        reason = error.strerror or error
        raise OSError(f"cannot write to {folder}: {reason}. Nothing was written") from None
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def new_file(
    path: _StrPath, *, force: bool = False, inputs: Collection[_StrPath] = ()
) -> Iterator[Path]:
    """Yield a path to write, which becomes ``path`` if the block ends without an error."""
    path = Path(path)
    require_free([path], force=force, inputs=inputs)
    with new_files(path.parent, force=force, inputs=inputs) as staged:
        yield staged / path.name


def _nearest_folder(folder: Path) -> Path:
    base = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not base.is_dir():
        raise InputError(f"{base} is not a folder")
    return base


def _moved_whole(source: Path, target: Path) -> bool:
    """Rename a new folder, unless another run has made one of that name meanwhile."""
    try:
        source.rename(target)
    except OSError:
        if not target.is_dir():
            raise
        return False
    return True


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    from filelock import FileLock  # Slow to import, and a new folder needs no lock.

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK, timeout=_LOCK_SECONDS):
        try:
            yield
        finally:
            # Removed while it is held: filelock then starts again on a new file. Windows refuses,
            # and there filelock removes the file itself.
            with suppress(OSError):
                (folder / _LOCK).unlink()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                with suppress(OSError):
                    target.replace(source)
        raise


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Clean up after a signal that ends the process, as after Ctrl-C. ``nohup`` still holds."""
    is_main = threading.current_thread() is threading.main_thread()
    caught = [n for n in _ENDING_SIGNALS if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
