import hashlib
import random
import re
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.archives import cifar_folder, pack
from support.projects import edit_yaml, keep_only

from cilrepro.datasets.catalogue import NAMED
from cilrepro.datasets.download import Download
from cilrepro.errors import UserError
from cilrepro.launch import cost

BLOCK = 2**16


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        site = self.server
        start = int(re.search(r"\d+", self.headers["Range"])[0]) if site.ranges else 0
        site.starts.append(start)
        body = site.content[start:]
        self.send_response(416 if not body else 206 if site.ranges else 200)
        self.send_header("Connection", "close")
        if site.chunked:
            self.send_header("Transfer-Encoding", "chunked")
            chunks = [body[at : at + BLOCK] for at in range(0, len(body), BLOCK)] + [b""]
            body = b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in chunks)
        else:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: site.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    """A server of the test's own. Its attributes say what it serves, and how."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.starts = random.Random(0).randbytes(5 * BLOCK), []
        server.ranges, server.chunked, server.cut_at = True, False, None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def download_of(site):
    url = f"http://127.0.0.1:{site.server_port}/set.tar.gz"
    return Download(url, hashlib.sha256(site.content).hexdigest())


def download_from(monkeypatch, download):
    for name in ("cifar10", "cifar100", "tinyimagenet"):
        monkeypatch.setitem(NAMED, name, replace(NAMED[name], download=download))


def test_a_download_is_checked_and_kept(catalogue, site, monkeypatch, tmp_path):
    site.content = pack(cifar_folder(tmp_path)).read_bytes()
    download_from(monkeypatch, download_of(site))
    first = catalogue.prepare("cifar10")
    assert (first.name, first.train_images) == ("cifar10", 20)
    assert (catalogue.prepare("cifar10"), site.starts) == (first, [0])


def test_a_download_with_another_checksum_is_not_kept(site, tmp_path):
    download = download_of(site)
    with pytest.raises(UserError, match=f"has the SHA-256 {download.sha256}, not 0000"):
        replace(download, sha256="0" * 64).fetch(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("ranges", [False, True])
def test_a_cut_connection_is_named_and_the_download_goes_on(site, tmp_path, chunked, ranges):
    site.chunked, site.ranges, site.cut_at = chunked, ranges, 2 * BLOCK + 100
    download = download_of(site)
    with pytest.raises(UserError, match=r"the connection was cut\. The first 131,\d+ bytes"):
        download.fetch(tmp_path)
    (partial,) = tmp_path.iterdir()
    site.cut_at, kept = None, partial.stat().st_size
    download.fetch(tmp_path)
    assert download.file(tmp_path).read_bytes() == site.content
    assert site.starts == [0, kept if ranges else 0] and not partial.exists()


def test_a_kept_part_that_the_server_refuses_is_dropped(site, tmp_path):
    (tmp_path / "set.tar.gz.partial").write_bytes(site.content * 2)
    with pytest.raises(UserError, match=r"416.*\nRun the same command again"):
        download_of(site).fetch(tmp_path)
    download_of(site).fetch(tmp_path)
    assert (tmp_path / "set.tar.gz").read_bytes() == site.content


def test_the_bar_moves_with_each_block(site, tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("tqdm.tqdm.update", lambda bar, size: shown.append(size / bar.total))
    download_of(site).fetch(tmp_path)
    assert shown[:5] == [0.2] * 5


def test_with_no_network_the_error_says_what_to_put_where(catalogue, monkeypatch, tmp_path):
    content = pack(cifar_folder(tmp_path)).read_bytes()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/set.tar.gz"
        download_from(monkeypatch, Download(url, hashlib.sha256(content).hexdigest()))
        with pytest.raises(UserError, match=f"Cannot download {url}") as error:
            catalogue.prepare("cifar10")
        target = catalogue.cache / "downloads/set.tar.gz"
        assert f"save it as {target}" in str(error.value) and "cut" not in str(error.value)
        target.write_bytes(content)
        assert catalogue.prepare("cifar10").test_images == 10


@pytest.mark.parametrize("more", [[], ["--record"]])
def test_a_dry_run_downloads_nothing_and_prices_the_whole_set(
    project, cli, site, monkeypatch, more
):
    def two_named_classes(declared):
        settings = {"tasks": 1, "classes": 2, "class_order": ["bear", "apple"], "eval_every": 0}
        declared["experiments"]["finetune"]["settings"] = settings

    download_from(monkeypatch, download_of(site))
    monkeypatch.setattr(cost._Trial, "_time_step", lambda *_: 360.0)
    monkeypatch.setattr(cost._Trial, "_time_image", lambda *_: 0.0)
    keep_only(project, ["finetune"])
    edit_yaml(project / "stages/experiments.yaml", two_named_classes)
    edit_yaml(project / "params.yaml", lambda params: params.update(sources={}, epochs=3))
    status, output = cli("launch", "--profile", "laptop", "--dry-run", "--device", "cpu", *more)
    assert (status, site.starts) == (0, [])
    assert "CIFAR-100 is not downloaded yet" in output
    # 3 epochs of 1,000 images, in 32 batches of a tenth of an hour
    assert re.findall(r"(\S+) hours .* MB  (.*), seed 0", output) == [("9.6", "finetune")]
    assert [path.name for path in (project / "data").iterdir()] == ["published.csv"]
