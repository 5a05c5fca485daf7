"""From a string such as "ollama:llama3.2" to a model. Each kind is imported only when it is named."""

import re
from pathlib import Path
from typing import Unpack

from footwork._support import plugins
from footwork.core.errors import SetupError
from footwork.core.model import Model
from footwork.models.profiles import PROFILES
from footwork.models.scripted import Scripted
from footwork.models.settings import Settings, checked_settings

FORMS = f"local, local:OWNER/REPO, local:PATH, ollama:NAME, human, script:FILE, or KIND:NAME for {', '.join(PROFILES)}"
_GUESSES = {
    r"deepseek-(chat|reasoner)": "DeepSeek has discontinued it; its successor is deepseek:deepseek-flash.",
    r"deepseek-(flash|v4).*": "Did you mean deepseek:{}?",
    r"(gpt-(?!oss)|chatgpt|o\d).*": "Did you mean openai:{}?",
    r"claude-.*": "Did you mean anthropic:{}?",
    r"gemini-.*": "Did you mean gemini:{}?",
    r"(kimi|moonshot)-.*": "Did you mean kimi:{}?",
    r"glm-.*": "Did you mean glm:{}?",
    r"qwen[\d.]*-(max|plus|turbo|flash).*": "Did you mean qwen:{}?",
    r".*\.json": "Did you mean script:{}?",
    r".*\.gguf|(?!(openai|ollama|deepseek)/)[^:]*/.*": "Did you mean local:{}?",
    r"(llama|qwen|gemma|phi|mistral|smollm|granite|gpt-oss|deepseek-r1).*": "Did you mean ollama:{}?",
}


def load_model(name: str, **settings: Unpack[Settings]) -> Model:
    """The model that `name` stands for. Nothing is loaded or contacted until it is first used."""
    settings = checked_settings(settings)
    parallel = settings.pop("parallel", 1)  # It concerns this process, so no run records it.
    kind, _, rest = name.partition(":")
    if kind == "local":
        from footwork.models.local.model import Local

        return Local(rest, settings, parallel)
    if kind == "ollama":
        from footwork.models.ollama.model import Ollama

        return Ollama(rest, settings)
    if kind == "anthropic":
        from footwork.models.anthropic.model import Anthropic

        return Anthropic(rest, settings)
    if kind in PROFILES:
        from footwork.models.openai.model import ChatModel

        return ChatModel(kind, rest, settings)
    if name == "human":
        from footwork.models.human import Human

        return Human()
    if kind == "script" and rest:
        return Scripted.from_file(Path(rest).expanduser(), context=settings.get("context"))
    if make := plugins.load(plugins.MODELS, kind):
        try:
            return checked_model(make(rest, **settings))
        except TypeError as error:
            raise SetupError(f"The plugin for {kind} must take a name and **settings: {error}.") from error
    if kind == "scripted":
        raise SetupError("This run's script is in its Python program. Go on from there, or name a model with -m.")
    installed = plugins.names(plugins.MODELS)
    others = f"From plugins: {', '.join(installed)}." if installed else "No plugin with more models is installed."
    guesses = [guess.format(name) for form, guess in _GUESSES.items() if re.fullmatch(form, name, re.IGNORECASE)]
    raise SetupError(" ".join([f"There is no model {name!r}.", *guesses[:1], f"Use {FORMS}.", others]))


def as_model(model: str | Model, settings: Settings) -> Model:
    """The model that a user gave, by its name or as an object."""
    if isinstance(model, str):
        return load_model(model, **settings)
    checked_model(model)
    if checked_settings(settings):
        raise SetupError(f"{min(settings)}= works only with a model's name. Pass it where the model is made.")
    return model


def checked_model(model: Model) -> Model:
    if isinstance(model, type) or not callable(getattr(model, "reply", None)):
        raise SetupError(
            f'{model!r} is not a model. Give a name such as "local", or an object such as Scripted([...]).'
        )
    if not isinstance(getattr(model, "name", None), str):
        raise SetupError(f'{type(model).__name__} has no name for runs to record. Give it one, as in name = "mine".')
    return model
