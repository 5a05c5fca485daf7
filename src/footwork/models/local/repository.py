"""One Hugging Face repository's model, as a GGUF file: found on disk, downloaded or converted.

The hub client and the converter are imported on use, so that finding a cached model loads neither.
"""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from footwork._support import paths
from footwork.core.errors import SetupError
from footwork.models.local import checkpoint, disk, ggufs
from footwork.models.local.progress import say

if TYPE_CHECKING:
    from footwork.models.local.hub import File


@dataclass(frozen=True)
class Repository:
    id: str
    wanted: str = ""
    """A GGUF file's name or quantisation. Empty means the most suitable."""

    @property
    def spec(self) -> str:
        """As it is written after `local:`."""
        return f"{self.id}:{self.wanted}".removesuffix(":")

    def cached(self) -> Path | None:
        """The GGUF file, if Footwork or another Hugging Face program already has it."""
        for folder in (self._folder, self.shared_snapshot()):
            if folder and (path := ggufs.choose_in(folder, self.wanted)):
                return path
        return None

    def cached_safetensors(self) -> Path | None:
        """The unconverted model, if another Hugging Face program already has all of it."""
        snapshot = self.shared_snapshot() if self._may_convert else None
        return snapshot if snapshot and checkpoint.is_complete(snapshot) else None

    async def get(self) -> Path:
        if path := self.cached():
            return path
        if source := self.cached_safetensors():
            return await self._convert(source)

        from footwork.models.local import hub

        files = await hub.list_files(self.id)
        choices = ggufs.models(files)
        if name := ggufs.choose(files, self.wanted):
            if not self.wanted and len(choices) > 1:
                say(f"Using {name}, one of {len(choices)} GGUF files. To choose, write local:{self.id}:FILE")
            downloaded = [await hub.download(files[part], self._folder) for part in ggufs.parts(name)]
            return downloaded[0]
        has_safetensors = "config.json" in files and ("model.safetensors" in files or checkpoint.INDEX in files)
        if has_safetensors and self._may_convert:
            return await self._download_and_convert(files)
        if self.wanted:
            choices += get_args(ggufs.Quantisation) if has_safetensors else ()
            advice = f"Choose one of: {', '.join(choices)}" if choices else f"It has none at all: try local:{self.id}"
            raise hub.Refused(f"{self.id} has no GGUF file {self.wanted}. {advice}")
        raise SetupError(f"{self.id} has neither a GGUF file nor a safetensors model. Name a repository that does.")

    async def _download_and_convert(self, files: "dict[str, File]") -> Path:
        from footwork.models.local import convert, hub

        source = self._folder / "safetensors"
        async with disk.claim(source):
            if path := self.cached():
                return path
            for name in checkpoint.SETTINGS:
                if name in files:
                    await hub.download(files[name], source)
            convert.check_convertible(source)
            for name in checkpoint.shard_names(source):
                if name not in files:
                    raise checkpoint.Unconvertible(f"{self.id} lacks {name}")
                await hub.download(files[name], source)
            path = await self._convert(source)
            shutil.rmtree(source, ignore_errors=True)
        return path

    async def _convert(self, source: Path) -> Path:
        from footwork.models.local.convert import convert

        return await convert(source, self._folder, self._folder.name, self._quantisation)

    @property
    def _quantisation(self) -> ggufs.Quantisation | None:
        """What is wanted, if the converter can write it."""
        return next((one for one in get_args(ggufs.Quantisation) if one == self.wanted.upper()), None)

    @property
    def _may_convert(self) -> bool:
        return not self.wanted or bool(self._quantisation)

    @property
    def _folder(self) -> Path:
        return paths.cache() / "models" / self.id

    def shared_snapshot(self) -> Path | None:
        """The main branch in huggingface_hub's cache, which is only ever read."""
        home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
        cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
        folder = cache / f"models--{self.id.replace('/', '--')}"
        try:
            return folder / "snapshots" / (folder / "refs" / "main").read_text("ascii").strip()
        except (OSError, ValueError):
            return None
