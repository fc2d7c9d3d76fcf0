import errno
import itertools
import os
import re
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import filelock
import pytest

from mlstrat_weka.errors import InputError
from mlstrat_weka.storage import output
from mlstrat_weka.storage.output import new_file, new_files


def contents(folder):
    return {str(p.relative_to(folder)): p.is_dir() or p.read_text() for p in folder.rglob("*")}


def old_file(path):
    path.write_text("old")
    return path


def write_both(folder, then=lambda: None, **options):
    with new_files(folder, **options) as staged:
        (staged / "a").write_text("new")
        (staged / "b").write_text("new")
        then()


def test_a_new_folder_appears_only_at_the_end_with_ordinary_permissions(tmp_path):
    folder, seen = tmp_path / "deep" / "out", []
    write_both(folder, lambda: seen.append(folder.parent.exists()))
    assert seen == [False]
    assert contents(folder) == {"a": "new", "b": "new"}
    assert [path.name for path in tmp_path.iterdir()] == ["deep"]
    (tmp_path / "plain").mkdir()
    assert folder.parent.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_force_replaces_and_other_files_stay(tmp_path):
    for name in ["a", "stale", "notes"]:
        old_file(tmp_path / name)
    with pytest.raises(InputError, match="--force"):
        write_both(tmp_path)
    assert set(contents(tmp_path).values()) == {"old"}
    write_both(tmp_path, force=True, obsolete=["stale"])
    assert contents(tmp_path) == {"a": "new", "b": "new", "notes": "old"}


def test_an_input_is_never_replaced_under_any_name(tmp_path):
    (tmp_path / "link").hardlink_to(old_file(tmp_path / "b"))
    with pytest.raises(InputError, match="is an input"):
        write_both(tmp_path, force=True, inputs=[tmp_path / "link"])
    assert contents(tmp_path) == {"b": "old", "link": "old"}


def test_a_file_is_no_folder_and_a_folder_is_no_file(tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        write_both(old_file(tmp_path / "a") / "out")
    with pytest.raises(InputError, match="is a folder"), new_file(tmp_path, force=True):
        pass


@contextmanager
def handled(name, handler):
    if not hasattr(signal, name):
        pytest.skip(f"this system has no {name}")
    number = getattr(signal, name)
    earlier = signal.signal(number, handler)
    try:
        yield number
        assert signal.getsignal(number) == handler
    finally:
        signal.signal(number, earlier or signal.SIG_DFL)


@pytest.mark.parametrize(
    "name", ["SIGINT", "SIGTERM", "SIGHUP" if os.name == "posix" else "SIGBREAK"]
)
def test_a_signal_leaves_nothing(tmp_path, name):
    usual = signal.default_int_handler if name == "SIGINT" else signal.SIG_DFL
    with handled(name, usual) as number, pytest.raises(KeyboardInterrupt):
        write_both(tmp_path / "deep" / "out", lambda: signal.raise_signal(number))
    assert contents(tmp_path) == {}


def test_writing_goes_on_under_nohup(tmp_path):
    with handled("SIGHUP", signal.SIG_IGN) as number:
        write_both(tmp_path, lambda: signal.raise_signal(number))
    assert contents(tmp_path) == {"a": "new", "b": "new"}


def test_no_folder_that_files_are_staged_in_is_private(tmp_path):
    """On Windows a file takes its access rights from the folder in which it was made."""
    (tmp_path / "plain").mkdir()
    with new_files(tmp_path / "out") as staged:
        modes = {p.stat().st_mode for p in (staged, *staged.parents) if tmp_path in p.parents}
    assert modes == {(tmp_path / "plain").stat().st_mode}


@pytest.mark.parametrize("after", range(1, 5))
def test_an_interrupt_among_the_last_moves_restores_the_old_files(tmp_path, monkeypatch, after):
    old_file(tmp_path / "a"), old_file(tmp_path / "b")
    replace, moves = Path.replace, []

    def interrupted(source, target):
        moves.append(replace(source, target))
        if len(moves) == after:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_both(tmp_path, force=True)
    assert contents(tmp_path) == {"a": "old", "b": "old"}


def break_moves(monkeypatch, errors):
    """``errors`` gives what each move raises instead of moving, by its number from 1."""
    replace, numbers = Path.replace, itertools.count(1)

    def broken(source, target):
        if error := errors.get(next(numbers)):
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", broken)


@pytest.mark.parametrize("first", range(1, 5))
@pytest.mark.parametrize("later", [[1], [2], [1, 2, 3], [1, 3, 5]], ids=str)
def test_further_interrupts_do_not_stop_the_undoing(tmp_path, monkeypatch, first, later):
    old_file(tmp_path / "a"), old_file(tmp_path / "b")
    break_moves(monkeypatch, {first + step: KeyboardInterrupt for step in [0, *later]})
    with pytest.raises(KeyboardInterrupt):
        write_both(tmp_path, force=True)
    assert contents(tmp_path) == {"a": "old", "b": "old"}


@pytest.mark.parametrize("cause", [OSError(errno.EIO, "Broken"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("again", [OSError(errno.EIO, "Broken"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize(("first", "n_undone"), [(2, 0), (3, 0), (3, 1), (4, 0), (4, 1), (4, 2)])
def test_earlier_files_that_cannot_be_put_back_are_where_the_error_says(
    tmp_path, monkeypatch, cause, again, first, n_undone
):
    old_file(tmp_path / "a"), old_file(tmp_path / "b")
    break_moves(monkeypatch, {first: cause} | dict.fromkeys(range(first + n_undone + 1, 99), again))
    with pytest.raises(OSError, match="could not be undone") as failure:
        write_both(tmp_path, force=True, seal="a")
    assert "Nothing was written" not in str(failure.value)
    assert not (tmp_path / "a").exists()
    assert len({path.read_text() for path in tmp_path.glob("?")}) <= 1
    place, names = re.search(r"back from (.*): (.*)", str(failure.value)).groups()
    assert re.findall(r"\b[ab]\b", names) == sorted(contents(Path(place)))
    for path in Path(place).iterdir():
        shutil.copy(path, tmp_path)
    assert [(tmp_path / name).read_text() for name in "ab"] == ["old", "old"]


def test_new_files_that_cannot_be_taken_back_are_admitted(tmp_path, monkeypatch):
    break_moves(monkeypatch, dict.fromkeys([2, 3], OSError(errno.EIO, "Broken")))
    with pytest.raises(OSError, match=r"Broken\. .* may be incomplete$"):
        write_both(tmp_path)
    assert contents(tmp_path) == {"a": "new"}


def test_a_failure_that_was_undone_says_that_nothing_was_written(tmp_path, monkeypatch):
    old_file(tmp_path / "a"), old_file(tmp_path / "b")
    break_moves(monkeypatch, {4: OSError(errno.EIO, "Broken")})
    with pytest.raises(OSError, match=r"Broken\. Nothing was written"):
        write_both(tmp_path, force=True)
    assert contents(tmp_path) == {"a": "old", "b": "old"}


@pytest.fixture(params=["locks", "ENOSYS", "ENOLCK", "EOPNOTSUPP", "NotImplementedError"])
def any_file_system(request, monkeypatch):
    def refuse(*_):
        if request.param == "NotImplementedError":
            raise NotImplementedError
        raise OSError(getattr(errno, request.param), "No locks")

    if request.param == "NotImplementedError":
        monkeypatch.setattr(filelock.FileLock, "_acquire", refuse)
    elif request.param != "locks":
        monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)


@pytest.mark.filterwarnings("error")
@pytest.mark.usefixtures("any_file_system")
def test_what_a_killed_run_left_does_not_block_writing(tmp_path, monkeypatch):
    monkeypatch.setattr(output, "_LOCK_SECONDS", 0.1)
    (tmp_path / ".mlstrat.lock").touch()
    (tmp_path / ".mlstrat.turn").write_text("1\nanother-machine\n")
    write_both(tmp_path)
    assert [(tmp_path / name).read_text() for name in "ab"] == ["new", "new"]


@pytest.mark.usefixtures("any_file_system")
def test_a_refusal_when_the_turn_has_come_changes_nothing(tmp_path):
    def refuse():
        raise InputError("it has changed")

    old_file(tmp_path / "a")
    with pytest.raises(InputError, match="it has changed"):
        write_both(tmp_path, force=True, obsolete=refuse)
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.usefixtures("any_file_system")
def test_a_run_waits_while_another_moves_its_files(tmp_path, monkeypatch):
    replace, refusals = Path.replace, []

    def other_run():
        try:
            with new_files(tmp_path) as staged:
                (staged / "b").write_text("other")
        except InputError as refusal:
            refusals.append(str(refusal))

    other = threading.Thread(target=other_run)

    def overtaken(source, target):
        if other.ident is None:
            other.start()
            other.join(0.3)
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", overtaken)
    write_both(tmp_path)
    other.join()
    assert contents(tmp_path) == {"a": "new", "b": "new"}
    assert len(refusals) == 1
    assert "--force" in refusals[0]


@pytest.mark.usefixtures("any_file_system")
def test_many_runs_leave_one_result_and_no_lock(tmp_path):
    def run(number):
        with new_files(tmp_path / "out", force=True) as staged:
            for name in "abcdefgh":
                (staged / name).write_text(str(number))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run, range(24)))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(contents(tmp_path / "out")) == list("abcdefgh")
    assert len(set(contents(tmp_path / "out").values())) == 1


def test_two_new_folders_may_share_a_new_parent(tmp_path):
    write_both(tmp_path / "runs" / "1", lambda: write_both(tmp_path / "runs" / "2"))
    assert [len(contents(tmp_path / "runs" / run)) for run in "12"] == [2, 2]


def test_at_no_moment_are_old_and_new_files_mixed_or_a_partial_result_sealed(tmp_path, monkeypatch):
    """Each moment is what kill -9 could leave."""
    old_file(tmp_path / "a"), old_file(tmp_path / "b")
    replace, moments = Path.replace, []

    def watched(source, target):
        replace(source, target)
        moments.append({path.name: path.read_text() for path in tmp_path.glob("?")})

    monkeypatch.setattr(Path, "replace", watched)
    write_both(tmp_path, force=True, seal="a")
    assert moments == [{"b": "old"}, {}, {"b": "new"}, {"a": "new", "b": "new"}]
