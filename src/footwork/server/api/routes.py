"""The JSON API: all that the console does."""

from importlib.metadata import version
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import FileResponse

from footwork.core.errors import SetupError
from footwork.core.events import Status
from footwork.runtime import control
from footwork.server.api import files, views
from footwork.server.api import shapes as s
from footwork.server.api.stream import EventStream, run_stream
from footwork.server.background import Desk
from footwork.server.guard import MAX_BODY_BYTES
from footwork.views.export import export


def api_routes(desk: Desk) -> APIRouter:
    """Every handler is async, as the desk and its runs belong to the event loop."""
    api = APIRouter(prefix="/api", responses={"4XX": {"model": s.Failure}})

    def view(run_id: str) -> s.RunView:
        state = desk.load(run_id)
        return views.run(state, stalled=desk.is_stalled(state))

    @api.get("/server")
    async def server() -> s.ServerView:
        """The model and the tools that new runs get."""
        return s.ServerView(
            version=version("footwork"),
            model=desk.model.name,
            folder=desk.folder,
            tools=[views.tool(spec) for spec in desk.setup.tools],
            max_body_bytes=MAX_BODY_BYTES,
            max_runs=desk.max_runs,
        )

    @api.get("/runs")
    async def list_runs(
        q: Annotated[str, Query(max_length=200, description="Text in an id, a task, a call or an answer.")] = "",
        status: Status | None = None,
        limit: Annotated[int, Query(ge=1, le=1000)] = 50,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> s.RunList:
        """Runs, newest first."""
        found = (await desk.search(q.strip(), status, offset + limit + 1))[offset:]
        lines = [s.RunLine(**vars(line), for_client=desk.waits_for_client(line)) for line in found[:limit]]
        return s.RunList(runs=lines, more=len(found) > limit)

    @api.post("/runs", status_code=201)
    async def start_run(new: s.NewRun) -> s.RunView:
        """Start a task, or the next turn of a chat. It returns as soon as the run is on record."""
        return view(await desk.start(new.task, new.after, person=new.seat == "human"))

    @api.get("/runs/{run_id}")
    async def get_run(run_id: str) -> s.RunView:
        return view(run_id)

    @api.get("/runs/{run_id}/passes/{number}")
    async def get_pass(run_id: str, number: int) -> s.PassDetail:
        """The exact prompt and the raw reply."""
        return views.one_pass(desk.load(run_id), number)

    @api.get("/runs/{run_id}/events")
    async def list_events(run_id: str, after: Annotated[int, Query(ge=0)] = 0) -> list[s.EventView]:
        state = desk.load(run_id)
        start = max(after, state.turn.first_event)
        return [s.EventView(**views.event(at, one)) for at, one in enumerate(state.events[start:], start + 1)]

    @api.get("/runs/{run_id}/stream", response_class=EventStream, status_code=200)
    async def stream_events(
        run_id: str, after: Annotated[int, Query(ge=0)] = 0, last_event_id: Annotated[int | None, Header(ge=0)] = None
    ) -> EventStream:
        """Server-sent events, from the one after `Last-Event-ID` or `after`.

        Each message is an event as JSON, with its id. One of type `Delta` is a piece of the model's text, and has no
        id. Once the run has ended, an event named `end` closes the stream.
        """
        state, seen = desk.load(run_id), after if last_event_id is None else last_event_id
        if seen > len(state.events):
            raise SetupError(f"Run {run_id} has no event {seen}. Its last is {len(state.events)}.")
        return run_stream(desk.feed, state, max(seen, state.turn.first_event))

    @api.post("/runs/{run_id}/decisions")
    async def decide(run_id: str, decision: s.Decision) -> s.RunView:
        """Settle a pending call, and go on with the run."""
        desk.decide(desk.load(run_id), **dict(decision))
        return view(run_id)

    @api.post("/runs/{run_id}/cancel")
    async def cancel(run_id: str) -> s.RunView:
        desk.feed.tell(control.cancel(desk.journal, desk.load(run_id).run_id))
        return view(run_id)

    @api.post("/runs/{run_id}/resume")
    async def resume(run_id: str) -> s.RunView:
        """Go on with a run that is cancelled, failed or stalled."""
        desk.resume(desk.load(run_id))
        return view(run_id)

    @api.post("/runs/{run_id}/forks", status_code=201)
    async def fork(run_id: str, new: s.NewFork) -> s.RunView:
        """A new run that keeps the steps before `at`."""
        return view(await desk.fork(desk.load(run_id), new.at, new.steps, person=new.seat == "human"))

    @api.post("/runs/{run_id}/replies")
    async def reply(run_id: str, new: s.NewReply) -> s.RunView:
        """Reply to the run's `prompt` as its model. A slip gets a 422 with the code `slip`, and costs no step."""
        desk.reply(desk.load(run_id), new)
        return view(run_id)

    @api.post("/runs/{run_id}/hand-back")
    async def hand_back(run_id: str) -> s.RunView:
        """Give the seat to the served model."""
        await desk.hand_back(desk.load(run_id))
        return view(run_id)

    @api.get("/runs/{run_id}/files/{name}", response_class=FileResponse)
    async def download(run_id: str, name: str) -> FileResponse:
        """One of the run's `files`."""
        return FileResponse(files.path_of(desk.load(run_id), name), filename=name)

    @api.get("/runs/{run_id}/export", response_class=Response)
    async def export_run(run_id: str, format: Literal["jsonl", "markdown", "chat"] = "jsonl") -> Response:
        """The run as `footwork export` writes it."""
        return Response(export(desk.load(run_id), format), media_type="text/plain")

    return api
