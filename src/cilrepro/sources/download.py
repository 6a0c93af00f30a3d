"""Checksummed downloads of the original archives."""

import hashlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from rich.progress import wrap_file

from cilrepro.errors import UserError
from cilrepro.files import write_whole


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str

    def file(self, folder: Path) -> Path:
        return folder / self.url.rpartition("/")[2]

    def fetch(self, folder: Path) -> None:
        """Leaves the checked archive in `folder`. One that is already there is only checked."""
        file = self.file(folder)
        folder.mkdir(parents=True, exist_ok=True)
        if file.exists():
            self._check(file.read_bytes(), str(file), "Delete it, and it is downloaded again.")
            return
        advice = (
            f"Fetch it on another machine and save it as {file},\n"
            "or give the path of a copy: under 'sources' in params.yaml, or as --data PATH."
        )
        try:
            with urlopen(self.url, timeout=30) as response:
                size = response.length or 2**28
                with wrap_file(response, size, description=file.name, transient=True) as stream:
                    content = stream.read()
        except (OSError, HTTPException) as error:
            raise UserError(f"Cannot download {self.url}: {error}.\n{advice}") from None
        self._check(content, self.url, advice)
        write_whole(file, content)

    def _check(self, content: bytes, origin: str, advice: str) -> None:
        if (found := hashlib.sha256(content).hexdigest()) != self.sha256:
            raise UserError(f"{origin} has the SHA-256 {found}, not {self.sha256}.\n{advice}")
