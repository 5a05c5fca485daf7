"""What counts as a secret, and the places that it is kept out of."""

import pytest
from pydantic import BaseModel, Field
from support import act, final

from footwork import Agent, Tool, tool
from footwork.core.mask import is_secret
from footwork.models import Scripted

KEY = "9f8e7d6c5b4a39281706"


@pytest.mark.parametrize(
    "name",
    ["db_pass", "dbPass", "Authorization", "X-Api-Key", "clientSecret", "库密码", "password2", "api_key_prod", "cvv"],
)
def test_these_names_are_secret_anywhere(name):
    assert is_secret(name, "plain") and is_secret(name, "plain", in_data=True)


@pytest.mark.parametrize("name", ["key", "PGPASS", "GITHUB_PAT", "sig", "TOKEN_PROD", "salt"])
def test_these_names_are_secret_in_settings_and_for_a_random_value(name):
    assert is_secret(name, "plain") and is_secret(name, KEY, in_data=True)
    assert not is_secret(name, "plain", in_data=True)


def test_a_count_of_cookies_is_no_secret():
    assert not is_secret("cookies", 24, in_data=True) and is_secret("cookies", "a=b", in_data=True)


@pytest.mark.parametrize("name", ["passenger", "author", "max_tokens", "stop_token_ids", "prompt_cache_key", "keyword"])
def test_these_names_are_not_secret(name):
    assert not is_secret(name, KEY)


@pytest.mark.parametrize(
    "given",
    [{"db_pass": KEY}, {"Authorization": f"Token {KEY}"}, {"url": f"https://a.test/?key={KEY}"}, {"auth": {"a": KEY}}],
)
def test_a_lesson_hides_a_secret_and_keeps_the_rest(given):
    def sync(options: dict, key: str) -> str:
        return "Done."

    agent = Agent(Scripted([act("sync", options=given, key="colour"), final(f"Used {KEY}")]), [sync], lessons=[])
    lesson = agent.teach(agent.run("Sync."))
    assert KEY not in repr(lesson) and lesson.calls[0].arguments["key"] == "colour"


class Login(BaseModel):
    user: str = "ann"
    password: str = KEY


def by_name(api_key: str = KEY):
    return KEY in api_key


def by_form(place: str = f"postgresql://ann:{KEY}@db/shop"):
    return KEY in place


def in_a_query(place: str = f"https://a.test/?key={KEY}"):
    return KEY in place


def in_a_dsn(place: str = f"host=db user=app password={KEY}"):
    return KEY in place


def in_an_odbc_string(place: str = f"Server=db;Pwd={KEY};Uid=app"):
    return KEY in place


def in_json(place: str = f'{{"api_key": "{KEY}"}}'):
    return KEY in place


def in_a_field(token: str = Field(KEY)):
    return KEY in token


def in_a_model(login: Login | None = None):
    return KEY in (login or Login()).password


@pytest.mark.parametrize(
    "function", [by_name, by_form, in_a_query, in_a_dsn, in_an_odbc_string, in_json, in_a_field, in_a_model]
)
def test_a_secret_default_reaches_the_function_and_nothing_else(function):
    run = Agent(Scripted([act(function.__name__), final()]), [function]).run("Go.")
    assert run.calls[0].result.lower() == "true"
    assert KEY not in run.export() + repr(run.requests) + repr(Tool(function).values({}))


@pytest.mark.parametrize("default", ["a=1;token=x9", "pwd=x9", "user=ann password=x9", "https://a.test/?a=1&pin=x9"])
def test_a_short_password_in_a_default_is_kept_out_too(default):
    def look(place: str = default):
        pass

    assert Tool(look).spec.defaults == {}


@pytest.mark.parametrize("name", ["dbPass", "password_new", "api_key_prod", "库密码"])
@pytest.mark.parametrize("form", ["https://a.test/?{}=x9", "Server=db;{}=x9;Uid=ann"])
def test_any_secret_name_counts_inside_a_default(form, name):
    default = form.format(name)

    def look(place: str = default):
        pass

    assert Tool(look).spec.defaults == {}


def test_an_ordinary_default_is_still_shown():
    def look(key: str = "name", page_token: str = "", signature: str = "Best, Ann", pin: int = 17):
        pass

    assert Tool(look).spec.defaults == {"key": "name", "page_token": "", "signature": "Best, Ann", "pin": 17}


def test_a_tools_error_does_not_quote_a_key(monkeypatch):
    monkeypatch.setenv("WEATHER_KEY", KEY)

    @tool(read_only=True)
    def weather():
        raise OSError(f"401 for https://a.test/?appid={KEY}")

    run = Agent(Scripted([act("weather"), final()]), [weather]).run("Go.")
    assert "appid=[hidden]" in run.calls[0].result and KEY not in run.export()
