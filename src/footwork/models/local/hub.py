"""Listing and downloading the files of a Hugging Face repository.

huggingface_hub cannot resume a download that another process began, and models are too large to start again.
"""

import asyncio
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2

from footwork._support.network import client_for
from footwork.core.errors import SetupError
from footwork.models.local import disk
from footwork.models.local.progress import Report, progress, size
from footwork.models.secrecy import key_from

HUB = "https://huggingface.co"
MIRROR_TOKEN = "FOOTWORK_HF_TOKEN"
PATIENCE = 10.0
"""Seconds of silence after which the hub counts as unreachable."""

_OTHER_MODELS = "use a model on this machine with local:PATH, or use a hosted model such as deepseek or openai:NAME"
_NETWORK_ERRORS = (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError)


class Refused(SetupError):
    """The hub answered, but will not give out this repository or file."""


@dataclass(frozen=True)
class File:
    repo: str
    name: str
    size: int
    sha256: str | None


async def list_files(repo: str) -> dict[str, File]:
    """The files on `repo`'s main branch, by their paths inside it."""
    url = f"{_endpoint()}/api/models/{repo}/tree/main"
    files: list[File] = []
    query = "recursive=true"
    try:
        async with _client(repo) as client, asyncio.timeout(PATIENCE):
            while query:
                response = await client.get(f"{url}?{query}")
                _check_status(response, repo)
                files += [_file(repo, entry) for entry in response.json() if entry["type"] == "file"]
                # Only the query is taken, because a mirror's link to the next page can point at the original hub.
                query = response.links.get("next", {}).get("url", "").partition("?")[2]
    except SetupError:
        raise
    except _NETWORK_ERRORS as error:
        raise _unreachable(repo, _cause(error)) from error
    except (ValueError, LookupError, TypeError) as error:
        raise _unreachable(repo, "what answers there is not a model hub") from error
    return {file.name: file for file in files if _stays_inside(file.name)}


async def download(file: File, folder: Path) -> Path:
    """Fetch `file` to its own path inside `folder`, continuing any earlier attempt. It appears only once verified."""
    target = folder / file.name
    async with disk.claim(target):
        if target.exists():
            return target
        draft = disk.unfinished(target)
        draft.touch()
        disk.require_space(target, file.size - _length(draft))
        with progress(f"Downloading {file.repo}/{file.name}", file.size, _length(draft)) as report:
            await _complete(file, draft, report)
        if _length(draft) != file.size or (file.sha256 and await _sha256(draft) != file.sha256):
            draft.unlink()
            raise SetupError(
                f"{file.name} arrived damaged from {_shown_endpoint()}: its size or checksum is wrong, so it was "
                "deleted. Try again, or set HF_ENDPOINT to another mirror."
            )
        draft.replace(target)
    return target


async def _complete(file: File, draft: Path, report: Report) -> None:
    """Reconnect for as long as each connection gets further than the last."""
    async with _client(file.repo) as client:
        while (before := _length(draft)) < file.size:
            cause = "the file ends early"
            try:
                await _append(client, file, draft, report)
            except _NETWORK_ERRORS as error:
                cause = _cause(error)
            if (kept := _length(draft)) <= before:
                note = f"; {size(kept)} of {size(file.size)} is kept for the next try" if kept else ""
                raise _unreachable(f"{file.repo}/{file.name}", cause + note)


async def _append(client: httpx2.AsyncClient, file: File, draft: Path, report: Report) -> None:
    url = f"{_endpoint()}/{file.repo}/resolve/main/{quote(file.name)}"
    headers = {"Accept-Encoding": "identity"}  # Ranges count the bytes as sent.
    if start := _length(draft):
        headers["Range"] = f"bytes={start}-"
    async with client.stream("GET", url, headers=headers, timeout=_download_timeout()) as response:
        _check_status(response, f"{file.repo}/{file.name}")
        # A server that ignores the range sends the whole file.
        with draft.open("ab" if response.status_code == httpx2.codes.PARTIAL_CONTENT else "wb") as output:
            async for piece in response.aiter_bytes():
                output.write(piece)
                if output.tell() > file.size:
                    return
                report(output.tell())


async def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(1 << 22):
            digest.update(piece)
            await asyncio.sleep(0)
    return digest.hexdigest()


def _client(repo: str) -> httpx2.AsyncClient:
    if _is_set("HF_HUB_OFFLINE"):
        raise SetupError(f"{repo} is not on this machine, and HF_HUB_OFFLINE is set. Unset it, {_OTHER_MODELS}.")
    token = _token()
    # The client drops Authorization when a redirect leaves the origin, as the hub's do for large files.
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return client_for(_endpoint(), headers=headers, follow_redirects=True, timeout=PATIENCE)


def _token() -> str | None:
    """The user's Hugging Face token goes only to Hugging Face. A mirror that needs one has a variable of its own."""
    if _endpoint() != HUB:
        return key_from(MIRROR_TOKEN)
    from huggingface_hub import get_token

    return None if _is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN") else get_token()


def _check_status(response: httpx2.Response, wanted: str) -> None:
    if response.status_code in (401, 403, 404):
        variable = "HF_TOKEN" if _endpoint() == HUB else MIRROR_TOKEN
        raise Refused(
            f"{_shown_endpoint()} refused {wanted} (HTTP {response.status_code}). Check the name. "
            f"If the model is private or gated, get access to it and set {variable}."
        )
    if response.status_code == 429:
        raise SetupError(
            f"{_shown_endpoint()} has had too many requests from this address. Run the command again in five minutes, "
            "and it goes on where it was. With HF_TOKEN set, the limit is higher."
        )
    response.raise_for_status()


def _unreachable(wanted: str, cause: str) -> SetupError:
    return SetupError(
        f"Cannot get {wanted} from {_shown_endpoint()}: {cause}. "
        f"Set HF_ENDPOINT to a mirror (in China, https://hf-mirror.com), {_OTHER_MODELS}."
    )


def _cause(error: Exception) -> str:
    if isinstance(error, httpx2.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return "it does not answer"
    return str(error).rstrip(".") or "the connection broke"


def _file(repo: str, entry: dict[str, Any]) -> File:
    return File(repo, entry["path"], int(entry["size"]), (entry.get("lfs") or {}).get("oid"))


def _stays_inside(name: str) -> bool:
    """Names become paths on this machine, and a mirror is a stranger's server."""
    return name.isprintable() and not re.search(r"^/|[\\:]|(^|/)\.\.(/|$)", name)


def _length(path: Path) -> int:
    return path.stat().st_size


def _endpoint() -> str:
    endpoint = (os.environ.get("HF_ENDPOINT", "").strip() or HUB).rstrip("/")
    if not endpoint.startswith(("http://", "https://")):
        raise SetupError("HF_ENDPOINT must start with https:// or http://, as in https://hf-mirror.com.")
    return endpoint


def _shown_endpoint() -> str:
    """The endpoint without any user name and password."""
    return re.sub(r"//[^/]*@", "//", _endpoint())


def _download_timeout() -> httpx2.Timeout:
    """A caching mirror may be silent while it fetches a large file itself; HF_HUB_DOWNLOAD_TIMEOUT allows for that."""
    seconds = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    return httpx2.Timeout(PATIENCE, read=int(seconds) if seconds.isdecimal() else PATIENCE)


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "on", "yes", "true")
