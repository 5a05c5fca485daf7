import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support import act, final, script

from footwork import Agent, SetupError, tool
from footwork.core.model import Usage
from footwork.models import Abilities, Scripted


@pytest.fixture(autouse=True)
def _no_outside_collector(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def provider():
    made, exporter = TracerProvider(), InMemorySpanExporter()
    made.add_span_processor(SimpleSpanProcessor(exporter))
    made.spans = exporter.get_finished_spans
    return made


class Hosted(Scripted):
    def __init__(self, replies):
        super().__init__(replies)
        self.name, self.settings = "openai:m", {"base_url": "https://models.example/v1", "temperature": 0.0}

    async def open(self):
        return Abilities()

    async def reply(self, request, emit):
        return replace(await super().reply(request, emit), usage=Usage(10, 2, 4))


@tool(read_only=True)
def lookup(query: str) -> str:
    """Look it up."""
    if query == "secret fault":
        raise ValueError("secret cause")
    return "secret result"


WORK = [act("lookup", query="secret query"), final("secret answer")]


def paths(spans):
    by_id = {span.context.span_id: span for span in spans}

    def path(span):
        return f"{path(by_id[span.parent.span_id])} > {span.name}" if span.parent else span.name

    return [path(span) for span in spans]


def test_spans_follow_the_conventions(provider):
    run = Agent(Hosted(WORK), [lookup], telemetry=provider).run("Go.")
    chat, call, _, agent = spans = provider.spans()
    assert paths(spans)[:2] == ["invoke_agent > chat m", "invoke_agent > execute_tool lookup"]
    assert [span.kind.name for span in spans] == ["CLIENT", "INTERNAL", "CLIENT", "INTERNAL"]
    assert dict(chat.attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "m",
        "gen_ai.request.temperature": 0.0,
        "gen_ai.conversation.id": run.id,
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 10,
        "gen_ai.usage.output_tokens": 2,
        "gen_ai.usage.cache_read.input_tokens": 4,
        "server.address": "models.example",
        "server.port": 443,
        "footwork.purpose": "step",
        "footwork.run.id": run.id,
    }
    assert (call.attributes["gen_ai.tool.name"], call.attributes["footwork.call.id"]) == ("lookup", run.calls[0].id)
    assert (agent.attributes["gen_ai.usage.input_tokens"], agent.attributes["footwork.status"]) == (20, "done")


def test_failures_are_marked_and_no_content_leaves_by_default(provider):
    model = Hosted([WORK[0], act("lookup", query="secret fault")])
    Agent(model, [lookup], instructions="secret rule", telemetry=provider).run("secret task")
    failed = [(span.name, span.attributes["error.type"]) for span in provider.spans() if not span.status.is_ok]
    assert failed == [("execute_tool lookup", "tool_error"), ("chat m", "ModelError"), ("invoke_agent", "failed")]
    assert "secret" not in "".join(span.to_json() for span in provider.spans())


def test_content_is_opt_in(provider, monkeypatch):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    run = Agent(Hosted(WORK), [lookup], telemetry=provider).run("你好")
    _, call, chat, agent = (span.attributes for span in provider.spans())
    sent = [message["parts"][0]["content"] for message in json.loads(chat["gen_ai.input.messages"])]
    assert sent == [message.text for message in run.requests[-1].messages]
    assert json.loads(call["gen_ai.tool.call.arguments"]) == {"query": "secret query"}
    assert call["gen_ai.tool.call.result"] == "secret result"
    assert "你好" in agent["gen_ai.input.messages"] and "secret answer" in agent["gen_ai.output.messages"]


def test_the_programs_a_childs_and_a_tools_spans_make_one_tree(provider):
    tracer = provider.get_tracer("program")

    def query() -> None:
        tracer.start_span("SELECT").end()

    child = Agent(Hosted([act("query"), final()]), [query]).as_tool("clerk", "Asks the database.")
    with tracer.start_as_current_span("GET /"):
        Agent(Hosted([act("clerk", task="Ask."), final()]), [child], telemetry=provider).run("Go.")
    deepest = "GET / > invoke_agent > execute_tool clerk > invoke_agent clerk > execute_tool query > SELECT"
    assert deepest in paths(provider.spans())


def test_a_wait_ends_the_span_and_a_resume_counts_nothing_twice(provider):
    agent = Agent(Hosted([*WORK, final()]), [tool(lookup, approval=True)], telemetry=provider)
    run = agent.run("Go.")
    agent.decide(run.id, run.pending[0].id)
    agent.run("More.", after=agent.resume(run.id))
    roots = [span.attributes for span in provider.spans() if not span.parent]
    told = [(one["footwork.status"], one["gen_ai.usage.input_tokens"], one["gen_ai.conversation.id"]) for one in roots]
    assert told == [("waiting", 10, run.id), ("done", 10, run.id), ("done", 10, run.id)]


def test_a_wrong_choice_is_refused():
    with pytest.raises(SetupError, match="TracerProvider"):
        Agent(Scripted([]), telemetry="otlp")


def python(program, **variables):
    start = "import sys, footwork\nmodel = footwork.models.Scripted(['Final Answer: hi'])\n"
    done = subprocess.run(
        [sys.executable, "-c", start + program], env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("variables", [{}, {"OTEL_TRACES_EXPORTER": "console", "OTEL_SDK_DISABLED": "true"}])
def test_nothing_is_imported_when_unused(variables):
    program = "footwork.Agent(model).run('Go.')\nprint([name for name in sys.modules if 'opentelemetry' in name])"
    assert python(program, **variables).stdout == "[]\n"


def test_the_programs_global_provider_is_used_unless_switched_off():
    program = """
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider, export
trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(export.SimpleSpanProcessor(export.ConsoleSpanExporter()))
footwork.Agent(model).run("Go.")
footwork.Agent(model, telemetry=False).run("Go.")
"""
    assert python(program).stdout.count('"name": "invoke_agent"') == 1


def test_variables_that_cannot_be_followed_warn_and_stop_no_run():
    program = "sys.modules['opentelemetry'] = None\nprint(footwork.Agent(model).run('Go.').answer)"
    done = python(program, OTEL_TRACES_EXPORTER="console")
    assert done.stdout == "hi\n" and "footwork[otel]" in done.stderr
    assert "no exporter for zipkin" in python("footwork.Agent(model).run('Go.')", OTEL_TRACES_EXPORTER="zipkin").stderr


def test_the_command_line_sends_otlp_when_the_variable_is_set(tmp_path, footwork):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received.extend(ExportTraceServiceRequest.FromString(body).resource_spans)
            self.send_response(200)
            self.end_headers()

    model = script(tmp_path, act("calculator", expression="6*7"), final("42"))
    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        done = footwork("run", "Go.", "-m", model, "-t", "calculator", env=variables)
        server.shutdown()
    assert done.stdout == "42\n"
    operations = [span.name.split()[0] for one in received for scope in one.scope_spans for span in scope.spans]
    assert operations == ["chat", "execute_tool", "chat", "invoke_agent"]
    assert {one.key: one.value.string_value for one in received[0].resource.attributes}["service.name"] == "footwork"


def test_the_console_exporter_leaves_standard_output_to_the_answer(tmp_path, footwork):
    done = footwork("run", "Go.", "-m", script(tmp_path, final("42")), env={"OTEL_TRACES_EXPORTER": "console"})
    assert done.stdout == "42\n" and '"name": "invoke_agent"' in done.stderr
