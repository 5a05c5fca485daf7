"""The JSON API: all that the console does."""

import functools
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import FileResponse
from sse_starlette import EventSourceResponse

from footwork import Conflict, Run, SetupError, Status
from footwork.core.arguments import BadArguments, coerce
from footwork.core.errors import BadReply
from footwork.core.state import State
from footwork.core.text import as_json, well_formed
from footwork.journal import Summary
from footwork.runtime import approvals, lookup
from footwork.server.api import conversations, files, previews, stream, views
from footwork.server.api import shapes as s
from footwork.server.api.lessons import add_lesson_routes, is_taught
from footwork.server.background import OWNER, BackgroundRuns
from footwork.server.errors import ApiError
from footwork.server.guard import MAX_BODY_BYTES
from footwork.server.sse import event_stream


def api_routes(runs: BackgroundRuns) -> APIRouter:
    api = APIRouter(prefix="/api", responses={"4XX": {"model": s.Failure}})
    _add_reading(api, runs)
    _add_recording(api, runs)
    conversations.add_conversation_routes(api, runs.journal)
    add_lesson_routes(api, runs)
    return api


def _view(runs: BackgroundRuns, run_id: str) -> s.RunView:
    run = runs.get(run_id)
    stalled, taught = runs.is_stalled(run), is_taught(run, runs.served.lessons)
    return views.run(run, runs.journal, runs.tools, stalled=stalled, has_client=run.id in runs.clients, taught=taught)


def _wrong_argument(run: Run, call: s.NewCall) -> str | None:
    try:
        coerce(run.state.spec(call.name).parameters, call.arguments)
    except BadArguments as error:
        return f"call.arguments.{error.path}"
    return None


def _add_reading(api: APIRouter, runs: BackgroundRuns) -> None:
    """These handlers are plain functions, so FastAPI lets them wait for the journal in a thread."""

    def waits_for_client(line: Summary) -> bool:
        return line.status is Status.WAITING and any(call.why == "client" for call in runs.get(line.id).pending)

    @functools.lru_cache(maxsize=100_000)
    def kind_of(line: Summary) -> Literal["child", "external", "plain"]:
        """What never changes about a run, so that a long list of waiting ones is read only once."""
        state = runs.get(line.id).state
        may_wait_for_client = any(one.external or one.agent for one in state.setup.tools)
        return "child" if state.caller else "external" if may_wait_for_client else "plain"

    def waits_for_a_person(line: Summary) -> bool:
        return kind_of(line) == "plain" or (kind_of(line) == "external" and not waits_for_client(line))

    @api.get("/waiting")
    def list_waiting() -> s.WaitingList:
        """The runs that wait for a person, newest first, without child runs."""
        lines = list(filter(waits_for_a_person, lookup.summaries(runs.journal, Status.WAITING)))
        return s.WaitingList(runs=[s.RunLine(**vars(one), for_client=False) for one in lines[:100]], count=len(lines))

    @api.get("/server")
    async def server() -> s.ServerView:
        """The model and the tools that new runs get."""
        return s.ServerView(
            version=version("footwork"),
            model=runs.served.model.name,
            folder=runs.folder,
            tools=[views.tool(spec) for spec in runs.served.setup.tools],
            max_body_bytes=MAX_BODY_BYTES,
            max_runs=runs.max_runs,
            lessons=runs.served.lessons is not None,
            escalate=runs.served.escalate.name if runs.served.escalate else None,
            defaults={name: previews.defaults(tool) for name, tool in runs.tools.items()},
        )

    @api.get("/runs")
    def list_runs(
        q: Annotated[str, Query(max_length=200, description="Text in an id, a task, a call or an answer.")] = "",
        status: Status | None = None,
        limit: Annotated[int, Query(ge=1, le=1000)] = 50,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> s.RunList:
        """Runs, newest first."""
        text = q.strip()
        lines = lookup.summaries(runs.journal, status, None if text else offset + limit + 1)
        if text:
            mentioning = runs.journal.search(text)
            lines = [line for line in lines if text in line.id or line.id in mentioning]
        page = [s.RunLine(**vars(line), for_client=waits_for_client(line)) for line in lines[offset : offset + limit]]
        return s.RunList(runs=page, more=len(lines) > offset + limit)

    @api.get("/runs/{run_id}")
    def get_run(run_id: str) -> s.RunView:
        return _view(runs, run_id)

    @api.post("/runs/{run_id}/previews")
    def preview(run_id: str, edit: s.Edit) -> s.Preview:
        """What the function would get if a pending call were edited so. Nothing is recorded."""
        call = previews.waiting(runs.journal, runs.tools, runs.get(run_id).state, edit.call_id)
        return call.preview(edit.arguments, edit.leave_out)

    @api.get("/runs/{run_id}/passes/{number}")
    def get_pass(run_id: str, number: int) -> s.PassDetail:
        """The exact prompt and the raw reply."""
        return views.one_pass(runs.get(run_id).state, number)

    @api.get("/runs/{run_id}/events")
    def list_events(run_id: str, after: Annotated[int, Query(ge=0)] = 0) -> list[s.EventView]:
        state = runs.get(run_id).state
        start = max(after, state.turn.first_event)
        return [s.EventView(**views.event(at, one)) for at, one in enumerate(state.events[start:], start + 1)]

    @api.get("/runs/{run_id}/stream", response_class=EventSourceResponse, status_code=200)
    async def stream_events(
        run_id: str, after: Annotated[int, Query(ge=0)] = 0, last_event_id: Annotated[int | None, Header(ge=0)] = None
    ) -> EventSourceResponse:
        """Server-sent events, from the one after `Last-Event-ID` or `after`.

        Each message is an event as JSON, with its id. One of type `Delta` is a piece of the model's text, and has no
        id. Once the run has ended, an event named `end` closes the stream.
        """
        run = await runs.read(lambda: runs.get(run_id))
        seen = max(after if last_event_id is None else last_event_id, run.state.turn.first_event)
        if seen > run.position:
            raise SetupError(f"Run {run_id} has no event {seen}. Its last is {run.position}.")
        return event_stream(stream.messages(runs.served.follow(run_id, position=seen, through_waits=True), seen))

    @api.get("/runs/{run_id}/files/{name}", response_class=FileResponse)
    def download(run_id: str, name: str) -> FileResponse:
        """One of the run's `files`."""
        return FileResponse(files.path_of(runs.get(run_id).state, name), filename=name)

    @api.get("/runs/{run_id}/export", response_class=Response)
    def export_run(run_id: str, format: Literal["jsonl", "markdown", "chat"] = "jsonl") -> Response:
        """The run as `footwork export` writes it."""
        return Response(runs.get(run_id).export(format), media_type="text/plain")


def _add_recording(api: APIRouter, runs: BackgroundRuns) -> None:
    """Each handler records a wish, and returns while the run is driven in the background."""

    async def record(wish: Callable[[], str]) -> s.RunView:
        run_id = await runs.record(wish)
        return await runs.read(lambda: _view(runs, run_id))

    def drivable(run_id: str) -> Run:
        run = runs.get(run_id)
        runs.check(run)
        return run

    @api.post("/runs", status_code=201)
    async def start_run(new: s.NewRun) -> s.RunView:
        """Start a task, or the next turn of a chat. It returns as soon as the run is on record."""
        agent = await runs.agent(person=new.seat == "human")

        def submit() -> str:
            earlier = runs.get(new.after) if new.after else None
            if earlier and earlier.status in (Status.RUNNING, Status.WAITING):
                advice = "Let it end, or cancel it, before the next turn."
                raise Conflict(f"Run {earlier.id} is still {earlier.status}. {advice}")
            is_new = not (new.id and runs.journal.has(well_formed(new.id)))
            if earlier and is_new and not new.may_branch and conversations.latest_turn(runs.journal, earlier.state):
                raise Conflict("The conversation has gone on elsewhere. Go to its latest turn, or start a branch.")
            agent.check()
            files = [(one.name, one.data) for one in new.attachments]
            return agent.submit(new.task, after=earlier, id=new.id, owner=OWNER, attachments=files)

        return await record(submit)

    @api.post("/runs/{run_id}/decisions")
    async def decide(run_id: str, decision: s.Decision) -> s.RunView:
        """Settle a pending call, and go on with the run."""

        def submit() -> str:
            run = runs.get(run_id)
            held = previews.waiting(runs.journal, runs.tools, run.state, decision.call_id)
            decided = approvals.checked_decision(held.state, held.call, **decision.model_dump(exclude={"call_id"}))
            # As the run will be: a call that is denied no longer stands in the way if its tool's default has changed.
            runs.check(Run(State([*run.state.events, decided])))
            if decision.action == "edit":  # An edit that the function's types refuse must not use the approval up.
                held.preview(decision.arguments, decision.leave_out)
            return runs.served.decide(run.id, **dict(decision)).id

        return await record(submit)

    @api.post("/runs/{run_id}/cancel")
    def cancel(run_id: str) -> s.RunView:
        return _view(runs, runs.served.cancel(runs.get(run_id).id).id)

    @api.post("/runs/{run_id}/resume")
    async def resume(run_id: str) -> s.RunView:
        """Go on with a run that is cancelled, failed or stalled."""
        return await record(lambda: runs.reopen(run_id))

    @api.post("/runs/{run_id}/forks", status_code=201)
    async def fork(run_id: str, new: s.NewFork) -> s.RunView:
        """A new run that keeps the steps before `at`."""
        agent = await runs.agent(person=new.seat == "human")

        def submit() -> str:
            origin, steps = runs.get(run_id), new.steps
            if origin.state.setup.client:
                raise SetupError(f"Only its client can run the tools of run {origin.id}. Run that client again.")
            runs.check_here(origin)
            if new.seat == "human" and not steps:
                # More steps than the run can take, so the person keeps the seat while the run keeps its model.
                steps = origin.state.setup.max_steps + 1
            strategy = agent.setup.seat.strategy
            return agent.submit_fork(
                run_id, new.at, agent.model, steps=steps, strategy=strategy, owner=OWNER, id=new.id
            )

        return await record(submit)

    @api.post("/runs/{run_id}/replies")
    async def reply(run_id: str, new: s.NewReply) -> s.RunView:
        """Reply to the run's `prompt` as its model. A slip gets a 422 with the code `slip`, and costs no step."""
        if sum(part is not None for part in (new.call, new.answer, new.text)) != 1:
            raise SetupError("Give exactly one of call, answer and text.")
        call = new.call and f"Action: {new.call.name}\nAction Input: {as_json(new.call.arguments)}"
        text, is_answer = call or new.text or new.answer or "", new.answer is not None

        def submit() -> str:
            run = drivable(run_id)
            try:
                return runs.person.reply(run.id, text, is_answer=is_answer, position=new.position).id
            except BadReply as slip:
                raise ApiError(422, "slip", str(slip), _wrong_argument(run, new.call) if new.call else None) from slip

        return await record(submit)

    @api.post("/runs/{run_id}/hand-back")
    async def hand_back(run_id: str) -> s.RunView:
        """Give the seat to the served model."""
        if runs.served is runs.person:
            raise SetupError("This server has no model to hand back to. Start it with one, as in -m local.")
        agent = await runs.agent(person=False)
        return await record(lambda: agent.hand_over(drivable(run_id).id).id)
