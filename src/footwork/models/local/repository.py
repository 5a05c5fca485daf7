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
from footwork.models.local import checkpoint, disk, ggufs, machine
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
        """The unconverted model, if a training or another Hugging Face program has fetched all of it."""
        folders = (self._folder / "original", self.shared_snapshot()) if self._may_convert else ()
        return next((folder for folder in folders if folder and checkpoint.is_complete(folder)), None)

    async def safetensors(self) -> Path:
        """The unconverted model, which is kept, as each training needs it."""
        if source := self.cached_safetensors():
            return source

        from footwork.models.local import hub

        files = await hub.list_files(self.id)
        if not _has_safetensors(files):
            raise SetupError(f"{self.id} has no safetensors, which training needs. Name the model's own repository.")
        await self._download(files, self._folder / "original")
        return self._folder / "original"

    async def get(self) -> Path:
        if path := self.cached():
            return path
        if source := self.cached_safetensors():
            return await self._convert(source)

        from footwork.models.local import hub

        files = await hub.list_files(self.id)
        choices = ggufs.models(files)
        if name := ggufs.choose(files, self.wanted):
            machine.require_memory(self.id, sum(files[part].size for part in ggufs.parts(name)))
            if not self.wanted and len(choices) > 1:
                say(f"Using {name}, one of {len(choices)} GGUF files. To choose, write local:{self.id}:FILE")
            downloaded = [await hub.download(files[part], self._folder) for part in ggufs.parts(name)]
            return downloaded[0]
        if _has_safetensors(files) and self._may_convert:
            return await self._download_and_convert(files)
        if self.wanted:
            choices += get_args(ggufs.Quantisation) if _has_safetensors(files) else ()
            advice = f"Choose one of: {', '.join(choices)}" if choices else f"It has none at all: try local:{self.id}"
            raise hub.Refused(f"{self.id} has no GGUF file {self.wanted}. {advice}")
        raise SetupError(f"{self.id} has neither a GGUF file nor a safetensors model. Name a repository that does.")

    async def _download_and_convert(self, files: "dict[str, File]") -> Path:
        source = self._folder / "safetensors"
        async with disk.claim(source):
            if path := self.cached():
                return path
            await self._download(files, source)
            path = await self._convert(source)
            shutil.rmtree(source, ignore_errors=True)
        return path

    async def _download(self, files: "dict[str, File]", folder: Path) -> None:
        """The settings come first, as they may show that the weights would be of no use."""
        from footwork.models.local import convert, hub

        for name in checkpoint.SETTINGS:
            if name in files:
                await hub.download(files[name], folder)
        convert.check_convertible(folder)
        shards = checkpoint.shard_names(folder)
        if lacking := [name for name in shards if name not in files]:
            raise checkpoint.Unconvertible(f"{self.id} lacks {lacking[0]}")
        machine.require_memory(self.id, sum(files[name].size for name in shards) * 2 // 5)  # Once it is quantised.
        for name in shards:
            await hub.download(files[name], folder)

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


def _has_safetensors(files: "dict[str, File]") -> bool:
    return "config.json" in files and ("model.safetensors" in files or checkpoint.INDEX in files)
