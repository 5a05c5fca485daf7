"""What the first part of a model's name stands for: an address, and where its key is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Service:
    title: str
    url: str
    key_variables: tuple[str, ...]
    example: str
    """A model's name, for messages."""
    default_model: str = ""
    url_variable: str = ""
    is_local: bool = False
    """It needs no key, and says what it serves."""
    is_generic: bool = False
    """With another address, it is another maker's server, which may need no key."""


_OPENAI = Service(
    "OpenAI", "https://api.openai.com/v1", ("OPENAI_API_KEY",), "gpt-4o", "", "OPENAI_BASE_URL", is_generic=True
)
SERVICES = {
    "openai": _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": Service("Anthropic", "https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",), "NAME", is_generic=True),
    "deepseek": Service("DeepSeek", "https://api.deepseek.com", ("DEEPSEEK_API_KEY",), "", "deepseek-flash"),
    "qwen": Service(
        "DashScope", "https://dashscope.aliyuncs.com/compatible-mode/v1", ("DASHSCOPE_API_KEY",), "qwen-plus"
    ),
    "kimi": Service("Kimi", "https://api.moonshot.cn/v1", ("MOONSHOT_API_KEY",), "kimi-k3"),
    "glm": Service("GLM", "https://open.bigmodel.cn/api/paas/v4", ("ZAI_API_KEY", "ZHIPUAI_API_KEY"), "glm-4.6"),
    "siliconflow": Service("SiliconFlow", "https://api.siliconflow.cn/v1", ("SILICONFLOW_API_KEY",), "Qwen/Qwen3-8B"),
    "openrouter": Service("OpenRouter", "https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), "OWNER/NAME"),
    "gemini": Service("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", ("GEMINI_API_KEY",), "NAME"),
    "lmstudio": Service("LM Studio", "http://localhost:1234/v1", ("LM_API_TOKEN",), "", is_local=True),
    "vllm": Service("vLLM", "http://localhost:8000/v1", ("VLLM_API_KEY",), "", is_local=True),
    "llama-server": Service("llama-server", "http://localhost:8080/v1", ("LLAMA_API_KEY",), "", is_local=True),
}
