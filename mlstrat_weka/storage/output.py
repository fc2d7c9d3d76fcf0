"""Output that appears whole or not at all."""

import errno
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock

_StrPath = str | os.PathLike[str]

_LOCK, _MARKER = ".mlstrat.lock", ".mlstrat.turn"
# The lock is held only while files are renamed, so a longer wait means a stopped process.
_LOCK_SECONDS = 60
_NO_LOCKS = {errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP}

# Undoing takes a moment, so whoever interrupts it this often is waiting for a disk that hangs.
_MOST_INTERRUPTS = 10

# `kill`, a closed terminal, and Ctrl-Break on Windows. No system has all three.
_ENDING_SIGNALS = [
    getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)
]


class _Move(NamedTuple):
    source: Path
    target: Path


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

    If the moves fail and cannot be undone, the earlier files are kept, and the error says where.
    """
    folder = Path(folder).resolve() if ".." in Path(folder).parts else Path(folder)
    base = _nearest_folder(folder)
    # On the same file system as the result, so that moving is only renaming. Not from mkdtemp:
    # on Windows, files keep that folder's private access rights after they have left it.
    scratch = base / f".mlstrat-{secrets.token_hex(8)}"
    earlier = scratch / "old"
    unsettled: list[_Move] = []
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
                    _Move(folder / name, earlier / name)
                    for name in sorted(gone, key=lambda name: (name != seal, name))
                    if os.path.lexists(folder / name)
                ]
                arriving = [_Move(staged / name, folder / name) for name in names]
                _move_all([*aside, *arriving], unsettled)
    except (OSError, KeyboardInterrupt) as error:
        if isinstance(error, OSError):
            reason = error.strerror or str(error)
        elif unsettled:
            # An interrupt is shown without a message, and the user must learn where the files are.
            reason = "interrupted"
        else:
            raise
        outcome = _outcome(unsettled, earlier)
        raise OSError(f"cannot write to {folder}: {reason}. {outcome}") from None
    finally:
        holds_only_copy = any(move.target.is_relative_to(earlier) for move in unsettled)
        if not holds_only_copy:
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
    folder.mkdir(parents=True, exist_ok=True)
    lock = _acquired_lock(folder)
    try:
        yield
    finally:
        # Removed while it is held: filelock then starts again on a new file. Windows refuses,
        # and there filelock removes the file itself.
        with suppress(OSError):
            (folder / _LOCK).unlink()
        # The files may have moved by now, so this is no failure to write.
        with suppress(OSError):
            lock.release()


def _acquired_lock(folder: Path) -> "BaseFileLock":
    # Slow to import, and a new folder needs no lock.
    from filelock import FileLock, SoftFileLock, Timeout

    # filelock's own fallback knows only one of the ways in which a file system says no.
    lock = FileLock(folder / _LOCK, timeout=_LOCK_SECONDS, fallback_to_soft=False)
    try:
        lock.acquire()
    except NotImplementedError:
        pass
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    else:
        return lock

    # Without locks, the run that creates a marker has the turn.
    marker = SoftFileLock(folder / _MARKER, timeout=_LOCK_SECONDS)
    try:
        marker.acquire()
    except Timeout:
        # Unlike a lock, a marker outlives a killed run.
        (folder / _MARKER).unlink(missing_ok=True)
        marker.acquire()
    return marker


def _move_all(moves: list[_Move], unsettled: list[_Move]) -> None:
    """Make every move or none. ``unsettled`` keeps those that could not be undone.

    It is the caller's list, so that it is right wherever an interrupt lands.
    """
    try:
        for move in moves:
            move.target.parent.mkdir(parents=True, exist_ok=True)
            unsettled.append(move)
            move.source.replace(move.target)
        unsettled.clear()
    except BaseException:
        for _ in range(_MOST_INTERRUPTS):
            with suppress(KeyboardInterrupt):
                _undo(unsettled)
                break
        raise


def _undo(moves: list[_Move]) -> None:
    """Take back the moves, the last first, and drop each from the list.

    It stops at a failure: going on would mix earlier files with new ones, or seal a part of them.
    """
    with suppress(OSError):
        while moves:
            source, target = moves[-1]
            if not os.path.lexists(source):
                target.replace(source)
            moves.pop()


def _outcome(unsettled: list[_Move], earlier: Path) -> str:
    """What a failure has left behind."""
    if not unsettled:
        return "Nothing was written"
    outcome = "The changes could not be undone, so the folder may be incomplete"
    kept = [move.source.name for move in unsettled if move.target.is_relative_to(earlier)]
    if kept:
        outcome += f". Move these earlier files back from {earlier}: {first_few(kept)}"
    return outcome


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
