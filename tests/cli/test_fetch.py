import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pooch
import pytest

from mlstrat_weka.datasets import known
from mlstrat_weka.datasets.locating import locate

FILES = {"flags.arff": b"the rows\n", "flags.xml": b"the labels\n"}


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.asked.append(self.path)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands in for the Mulan repository, with a made-up set under the name of a real one."""
    root = tmp_path / "served"
    (root / "flags").mkdir(parents=True)
    for name, content in FILES.items():
        (root / "flags" / name).write_bytes(content)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        server.root, server.asked, server.cache = root, [], tmp_path / "cache"
        server.url = f"http://127.0.0.1:{server.server_port}"
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
        monkeypatch.setitem(known.MULAN_FILES, "flags", digests)
        monkeypatch.setattr(known, "MULAN_URL", server.url)
        monkeypatch.setattr(pooch, "os_cache", lambda project: server.cache)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def test_files_are_downloaded_once_and_their_paths_printed(mlstrat, server):
    status, out, err = mlstrat("fetch", "Flags")
    assert (status, out.splitlines()) == (0, [str(server.cache / name) for name in FILES])
    assert "downloading" in err
    assert contents(server.cache) == FILES
    status, again, err = mlstrat("fetch", "flags", "--json")
    assert (status, json.loads(again), err) == (0, {"flags": out.splitlines()}, "")
    assert server.asked == ["/flags/flags.arff", "/flags/flags.xml"]


def test_a_mirror_and_a_folder_can_be_chosen(mlstrat, server, tmp_path):
    (server.root / "copy").mkdir()
    (server.root / "flags").rename(server.root / "copy" / "flags")
    mirror = f"{server.url}/copy/"
    assert mlstrat("fetch", "flags", "--mirror", mirror, "--out", tmp_path / "a b")[0] == 0
    assert contents(tmp_path / "a b") == FILES


@pytest.mark.parametrize(("served", "cause"), [(b"the ro", "SHA256"), (None, "404")])
def test_a_wrong_or_missing_download_is_reported_and_not_kept(mlstrat, server, served, cause):
    path = server.root / "flags" / "flags.arff"
    path.write_bytes(served) if served else path.unlink()
    status, out, err = mlstrat("fetch", "flags")
    assert (status, out, contents(server.cache)) == (1, "", {})
    assert f"could not fetch {server.url}/flags/flags.arff" in err
    assert cause in err


def test_a_damaged_cache_is_repaired_but_a_users_file_is_kept(mlstrat, server):
    server.cache.mkdir()
    (server.cache / "flags.xml").write_bytes(b"edited")
    status, _, err = mlstrat("fetch", "flags", "--out", server.cache)
    assert (status, contents(server.cache)) == (2, {"flags.xml": b"edited"})
    assert "flags.xml differs" in err
    assert mlstrat("fetch", "flags")[0] == 0
    assert contents(server.cache) == FILES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["flag"], "known: scene, emotions"),
        (["mediamill"], "not in the Mulan repository"),
        (["--mirror", "somewhere"], "must start with http"),
        (["--out", __file__], "is not a folder"),
    ],
)
def test_bad_input_is_refused_before_any_download(mlstrat, server, arguments, message):
    status, _, err = mlstrat("fetch", "flags", *arguments)
    assert (status, server.asked) == (2, [])
    assert message in err


def test_a_study_fetches_names_only_when_it_has_no_data_folder(mlstrat, server, tmp_path):
    status, _, err = mlstrat("study", "flags", "--data", tmp_path, "--out", tmp_path / "out")
    assert (status, server.asked) == (2, [])
    assert "mlstrat fetch flags" in err
    source = locate("flags", None)
    assert [path.read_bytes() for path in (*source.files, source.labels)] == list(FILES.values())


def test_the_checksums_are_those_of_the_published_files(datasets):
    for files in known.MULAN_FILES.values():
        for name, digest in files.items():
            assert hashlib.sha256((datasets / name).read_bytes()).hexdigest() == digest
