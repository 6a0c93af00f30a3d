import hashlib
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from test_sources import cifar_folder, pack

from cilrepro.errors import UserError
from cilrepro.sources.catalogue import NAMED
from cilrepro.sources.download import Download


@pytest.fixture
def served(tmp_path):
    """A CIFAR-10 archive on a server of the test's own."""
    archive = pack(cifar_folder(tmp_path / "site"))
    handler = partial(SimpleHTTPRequestHandler, directory=archive.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/{archive.name}"
        yield Download(url, hashlib.sha256(archive.read_bytes()).hexdigest()), archive
        server.shutdown()


def download_from(monkeypatch, download):
    monkeypatch.setitem(NAMED, "cifar10", replace(NAMED["cifar10"], download=download))


def test_a_download_is_checked_and_kept(catalogue, served, monkeypatch):
    download, archive = served
    download_from(monkeypatch, download)
    first = catalogue.prepare("cifar10")
    assert (first.name, first.train_images) == ("cifar10", 20)
    archive.unlink()
    assert catalogue.prepare("cifar10") == first


def test_a_download_with_another_checksum_is_not_kept(catalogue, served, monkeypatch):
    download_from(monkeypatch, replace(served[0], sha256="0" * 64))
    with pytest.raises(UserError, match=f"has the SHA-256 {served[0].sha256}, not 0000"):
        catalogue.prepare("cifar10")
    assert not list(catalogue.cache.rglob("*.tar.gz"))


def test_with_no_network_the_error_says_what_to_put_where(catalogue, served, monkeypatch):
    download, archive = served
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/{archive.name}"
        download_from(monkeypatch, replace(download, url=url))
        with pytest.raises(UserError, match=f"Cannot download {url}") as error:
            catalogue.prepare("cifar10")
        target = catalogue.cache / "downloads" / archive.name
        assert f"save it as {target}" in str(error.value)
        target.write_bytes(archive.read_bytes())
        assert catalogue.prepare("cifar10").test_images == 10
