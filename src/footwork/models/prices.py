"""What a hosted model's reply cost, by the list prices in genai-prices."""

from dataclasses import replace

from footwork._support.network import is_loopback
from footwork.core.model import Reply


def priced(reply: Reply, model: str, url: str) -> Reply:
    """`reply` with its cost. That stays unknown with no token counts, or for an unlisted address or model."""
    if is_loopback(url) or not reply.usage.input_tokens:
        return reply

    import genai_prices

    used = reply.usage
    usage = genai_prices.Usage(
        input_tokens=used.input_tokens,
        output_tokens=used.output_tokens,
        cache_read_tokens=used.cached_tokens,
        cache_write_tokens=used.cache_write_tokens,
    )
    try:
        return replace(reply, cost=float(genai_prices.calc_price(usage, model, provider_api_url=url).total_price))
    except (LookupError, ValueError):
        return reply
