"""Whether runs are traced, and where to. Nothing of OpenTelemetry is imported until they are."""

import functools
import os
import sys
import warnings
from typing import Any

from footwork._support import extras
from footwork.core.errors import SetupError

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def check_telemetry(choice: object) -> None:
    if choice is True:
        extras.require("opentelemetry.sdk", "otel", "Telemetry")
    elif choice is not None and choice is not False and not hasattr(choice, "get_tracer"):
        raise SetupError("telemetry must be True, False or an OpenTelemetry TracerProvider.")


def tracer_for(choice: Any) -> Any:
    """The tracer that `Agent(telemetry=choice)` stands for at this moment, or None."""
    if choice is False:
        return None
    if choice is None or choice is True:
        choice = _programs_provider() or _environments_provider(insist=choice is True)
    return choice.get_tracer("footwork") if choice else None


def _programs_provider() -> Any:
    if api := sys.modules.get("opentelemetry.trace"):
        provider = api.get_tracer_provider()
        return None if isinstance(provider, api.ProxyTracerProvider) else provider
    return None


def _environments_provider(*, insist: bool) -> Any:
    implied = "otlp" if insist or any(map(os.environ.get, _ENDPOINTS)) else "none"
    exporters = (os.environ.get("OTEL_TRACES_EXPORTER") or implied).strip().lower()
    if exporters == "none" or os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return None
    return _provider(exporters)


@functools.cache
def _provider(exporters: str) -> Any:
    """One of our own, which leaves the global one for the program to set. It sends what is left as Python exits."""
    try:
        extras.require("opentelemetry.sdk", "otel", "Telemetry")
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        resource = Resource.create()
        if str(resource.attributes["service.name"]).startswith("unknown_service"):
            resource = resource.merge(Resource({"service.name": "footwork"}))
        provider = TracerProvider(resource=resource)
        for exporter in [_exporter(name.strip()) for name in exporters.split(",")]:
            provider.add_span_processor(BatchSpanProcessor(exporter))
    except ValueError as error:  # The variables may be meant for another program, so they stop no run.
        warnings.warn(f"No spans are sent. {error}", stacklevel=1)
        return None
    return provider


def _exporter(name: str) -> Any:
    if name == "console":
        from opentelemetry.sdk.trace.export import ConsoleSpanExporter

        return ConsoleSpanExporter(out=sys.__stderr__ or sys.stderr)  # Standard output is the answer's.
    protocol = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL")
    if name != "otlp" or protocol not in (None, "", "http/protobuf"):
        raise SetupError(
            f"Footwork has no exporter for {protocol if name == 'otlp' else name}. Use otlp over http/protobuf, or "
            "console, or set up a TracerProvider in your program."
        )
    extras.require("opentelemetry.exporter.otlp.proto.http", "otel", "Telemetry")
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    return OTLPSpanExporter()
