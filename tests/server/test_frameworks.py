"""Other frameworks as clients of the endpoint, each set up as in its own quick start."""

import pytest
from support import act, final, with_frameworks

COMMON = '''
import asyncio, json
from pydantic import BaseModel

class Weather(BaseModel):
    celsius: int

class Storm(BaseModel):
    knots: int

asked = []
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    asked.append(city)
    return "3 degrees"

wait = asyncio.new_event_loop().run_until_complete
TASK = "How cold is Oslo?"
'''
PROGRAMS = {
    "openai-agents": """
from agents import Agent, Runner, function_tool
tools = [function_tool(get_weather)]
plain = wait(Runner.run(Agent(name="A", tools=tools), TASK)).final_output
typed = wait(Runner.run(Agent(name="A", tools=tools, output_type=Weather), TASK)).final_output
async def stream():
    events = Runner.run_streamed(Agent(name="A", tools=tools), TASK).stream_events()
    raw = [one.data async for one in events if one.type == "raw_response_event"]
    return "".join(one.delta for one in raw if one.type == "response.output_text.delta")
""",
    "pydantic-ai": """
from pydantic_ai import Agent
plain = Agent("openai:gpt-5.2", tools=[get_weather]).run_sync(TASK).output
typed = Agent("openai:gpt-5.2", tools=[get_weather], output_type=Weather).run_sync(TASK).output
async def stream():
    async with Agent("openai:gpt-5.2", tools=[get_weather]).run_stream(TASK) as result:
        return await result.get_output()
""",
    "langchain": """
from langchain.agents import create_agent
given = {"messages": [{"role": "user", "content": TASK}]}
plain = create_agent("openai:gpt-4o", [get_weather]).invoke(given)["messages"][-1].text
typed = create_agent("openai:footwork", [get_weather], response_format=Weather).invoke(given)["structured_response"]
async def stream():
    pieces = create_agent("openai:gpt-4o", [get_weather]).astream(given, stream_mode="messages")
    return "".join([piece.text async for piece, about in pieces if about["langgraph_node"] == "model"])
""",
    "llama-index": """
from llama_index.core.agent.workflow import AgentStream, FunctionAgent
from llama_index.llms.openai import OpenAI
def agent(**options):
    return FunctionAgent(tools=[get_weather], llm=OpenAI(model="gpt-4o-mini"), **options)
async def run(**options):
    return await agent(**options).run(TASK)
plain = str(wait(run()))
typed = OpenAI(model="gpt-4o-mini").as_structured_llm(Weather).complete(TASK).raw
async def stream():
    return "".join([one.delta async for one in agent().run(TASK).stream_events() if isinstance(one, AgentStream)])
""",
}
REPORT = "\nprint(json.dumps([plain, repr(typed), wait(stream()), sorted(set(asked))]))"
WORK = [act("get_weather", city="Oslo"), final("It is 3 degrees.")]


def as_client(server, program):
    address = f"{server.url}/v1"
    env = {"OPENAI_BASE_URL": address, "OPENAI_API_BASE": address, "OPENAI_API_KEY": server.token}
    return with_frameworks(COMMON + program, env=env)


@pytest.mark.parametrize("name", PROGRAMS)
def test_tools_typed_answers_and_streams(serve, name):
    seen = as_client(serve(*WORK, '{"celsius": 3}'), PROGRAMS[name] + REPORT)
    assert seen == ["It is 3 degrees.", "Weather(celsius=3)", "It is 3 degrees.", ["Oslo"]]


def test_an_answer_of_one_of_several_types(serve):
    server = serve(*WORK, '{"name": "final_result_Storm", "arguments": {"knots": 40}}')
    program = """
from pydantic_ai import Agent
agent = Agent("openai:footwork", tools=[get_weather], output_type=[Weather, Storm])
print(json.dumps(repr(agent.run_sync(TASK).output)))
"""
    assert as_client(server, program) == "Storm(knots=40)"
