"""Ask a server of the user's own what it serves. Each kind tells some of it, in a place of its own."""

from dataclasses import dataclass
from typing import Any

from footwork.models.http.endpoint import Endpoint
from footwork.models.profiles import PROFILES
from footwork.models.sizes import parameters_in, parameters_named

LM_STUDIO_CONTEXT = 4096
"""What it gives a model that it loads on demand."""


@dataclass(frozen=True)
class Served:
    name: str = ""
    context: int | None = None
    parameters: float = 0
    """The size of the weights that the server itself holds. 0 if it does not say, as a proxy would not."""
    has_tools: bool = True


async def ask_what_is_served(endpoint: Endpoint, kind: str, model: str) -> Served:
    """Raises `ModelError` if the server is not there. An answer of an unknown form tells nothing."""
    listing = await endpoint.look("/models", required=True)
    may_be_any = not PROFILES[kind].is_local and bool(listing.get("data"))
    try:
        if (kind == "lmstudio" or may_be_any) and (own := await endpoint.look("/../api/v1/models")).get("models"):
            return _of_lm_studio(own["models"], model)
        entry = _entry(listing["data"], "id", model)
        facts = entry.get("meta") or {}
        if may_be_any and not facts and (own := await endpoint.look("/../api/tags")).get("models"):
            return _of_ollama(own["models"], model)
        properties = await endpoint.look("/../props") if facts else {}
        context = properties.get("default_generation_settings", {}).get("n_ctx") or entry.get("max_model_len")
        has_tools = properties.get("chat_template_caps", {}).get("supports_tool_calls", True)
        # vLLM tells no size, but names the repository that the weights are from.
        parameters = float(facts.get("n_params") or parameters_named(str(entry.get("root", ""))))
        return Served(str(entry["id"]), context and int(context), parameters, bool(has_tools))
    except (LookupError, TypeError, AttributeError, ValueError):
        return Served()


def _of_ollama(models: list[dict[str, Any]], model: str) -> Served:
    entry = _entry(models, "name", model)
    is_in_its_cloud = entry.get("remote_host")
    return Served(parameters=0 if is_in_its_cloud else parameters_in(entry["details"]["parameter_size"]))


def _of_lm_studio(models: list[dict[str, Any]], model: str) -> Served:
    loaded = [one for one in models if one.get("loaded_instances") and one.get("type") != "embedding"]
    entry = _entry(models if model else loaded, "key", model)
    sizes = [int(one["config"]["context_length"]) for one in entry.get("loaded_instances") or ()]
    has_tools = bool(entry.get("capabilities", {}).get("trained_for_tool_use", True))
    return Served(
        entry["key"], min(sizes, default=LM_STUDIO_CONTEXT), parameters_in(entry.get("params_string")), has_tools
    )


def _entry(entries: list[dict[str, Any]], key: str, model: str) -> dict[str, Any]:
    """A server with one model takes any name for it."""
    named = [one for one in entries if one[key] in (model, f"{model}:latest")]
    return (named or (entries if len(entries) == 1 or not model else []))[0]
