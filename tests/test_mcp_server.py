"""`footwork mcp`, with the SDK's client as its host."""

import asyncio
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, types

TOOLS = '''
from footwork import ToolError, tool

print("loading")

@tool(read_only=True)
def double(number: int) -> int:
    """Double a number."""
    print("doubling")
    if number < 0:
        raise ToolError("不能是负数")
    return number * 2

@tool(approval=True)
def refund(order: str) -> str:
    with open("refunds.txt", "a") as file:
        file.write(order)
    return "refunded"
'''


@pytest.fixture
def host(tmp_path):
    (tmp_path / "shop.py").write_text(TOOLS, encoding="utf-8")
    (tmp_path / "refunds.txt").touch()

    def run(work, *flags, **options):
        """Returns what was refunded."""

        async def connected():
            words = ["-m", "footwork", "mcp", "-t", "shop.py", *flags]
            async with Client(
                StdioServerParameters(command=sys.executable, args=words, cwd=tmp_path), **options
            ) as one:
                await work(one)

        asyncio.run(connected())
        return (tmp_path / "refunds.txt").read_text()

    return run


async def said(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    return result.is_error, result.content[0].text


def test_tools_are_listed_checked_and_run_but_none_unapproved(host, caplog):
    async def work(client):
        double, refund = (await client.list_tools()).tools
        assert (double.description, double.input_schema["required"]) == ("Double a number.", ["number"])
        assert (double.annotations.read_only_hint, refund.annotations.read_only_hint) == (True, False)
        assert await said(client, "double", number=21) == (False, "42")
        assert await said(client, "double", number=-1) == (True, "Error: 不能是负数")
        assert await said(client, "double") == (True, "Error: number is missing")
        assert "takes no times" in (await said(client, "double", number=1, times=3))[1]
        with pytest.raises(MCPError, match="Use: double, refund"):
            await client.call_tool("triple")
        failed, text = await said(client, "refund", order="A")
        assert failed and "approval" in text and "--yes" in text

    assert host(work) == ""
    assert "Failed to parse" not in caplog.text, "what tools print stays off the wire"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_hosts_user_is_asked(host, mode):
    async def person(context, params):
        answers = {'Allow refund(order="A")?': "accept", 'Allow refund(order="B")?': "decline"}
        return types.ElicitResult(action=answers.get(params.message, "cancel"))

    async def work(client):
        assert [(await said(client, "refund", order=order))[0] for order in "ABC"] == [False, True, True]

    assert host(work, mode=mode, elicitation_callback=person) == "A"


def test_a_yes_counts_once_and_only_for_the_call_shown(host):
    async def person(context, params):
        return types.ElicitResult(action="decline")

    async def work(client):
        async def refund(order, ticket=None):
            yes = {"approval": types.ElicitResult(action="accept")}
            return await client.session.call_tool(
                "refund", {"order": order}, input_responses=yes, request_state=ticket, allow_input_required=True
            )

        await refund("B", (await refund("A")).request_state)
        ticket = (await refund("C")).request_state
        await refund("C", ticket)
        await refund("C", ticket)

    assert host(work, elicitation_callback=person) == "C"


def test_yes_leaves_the_asking_to_the_host(host):
    assert host(lambda client: said(client, "refund", order="A"), "--yes") == "A"


def test_it_offers_nothing_unless_told_what(footwork):
    done = footwork("mcp")
    assert done.returncode and "-t tools.py" in done.stderr and not done.stdout
