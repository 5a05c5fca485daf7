import http.client
import os

import httpx2
from support import final

from footwork._support import paths


def test_every_route_needs_the_token(serve):
    server = serve(final())
    described = server.http.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in described.items() for method in methods]
    assert {("post", "/api/runs"), ("post", "/v1/chat/completions")} < set(routes)
    with httpx2.Client(base_url=server.url, trust_env=False) as browser:
        for method, path in [*routes, ("post", "/"), ("get", "/openapi.json"), ("get", "/nothing")]:
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                assert browser.request(method, path, headers=headers).status_code == 401
        page = browser.get(server.link, headers={"Accept": "text/html,*/*;q=0.8"})
        assert "script-src 'self'" in page.headers["content-security-policy"]
        # A cookie would go to every port of the host, so a browser is given none.
        assert "set-cookie" not in page.headers
        assert browser.get("/api/runs").status_code == 401
    assert [server.http.get(path).status_code for path in ("/docs", "/redoc", "/%2e%2e/app.py")] == [404] * 3


def test_a_program_signs_in_by_opening_the_link(serve):
    server = serve(final())
    with httpx2.Client(base_url=server.url, trust_env=False) as program:
        assert program.get("/?token=wrong").status_code == program.get("/api/runs").status_code == 401
        assert program.get(server.link).status_code == 303
        assert program.get("/api/runs").status_code == 200


def test_host_origin_and_size_are_checked(serve):
    server = serve(final(), flags=["--allow-host", "box.test"])

    def status(**headers):
        return server.http.post("/api/runs", json={"task": "Go."}, headers=headers).status_code

    assert status(Host="other.test") == status(Host="localhost.other.test") == 403
    assert status(Origin="http://other.test") == status(Origin="null") == status(Origin="http://127.0.0.1:1") == 403
    assert server.get("/runs")["runs"] == []
    assert status(Origin=server.url) == status(Host=f"box.test:{server.port}") == 201

    limit = server.get("/server")["max_body_bytes"]
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    announced = {"Authorization": f"Bearer {server.token}", "Content-Length": str(limit + 1)}
    connection.request("POST", "/api/runs", headers=announced)  # The refusal comes with none of the body sent.
    assert connection.getresponse().status == 413
    connection.close()
    assert server.http.post("/v1/chat/completions", content=iter([b" " * limit, b" "])).status_code == 413

    for body in (b"{", b"[]", b"", b"\xff", b"[" * 100_000, b'{"task": " "}', b'{"task": 1}'):
        response = server.http.post("/api/runs", content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()["error"]["type"]) == (400, "invalid_request_error")


def test_the_token_is_private_and_outlives_a_restart(serve, footwork):
    server = serve(final(), env={"FOOTWORK_TOKEN": ""})
    token = server.token
    server.restart()
    assert server.token == token
    assert len(token) >= 32
    assert os.name == "nt" or (paths.home() / "token").stat().st_mode & 0o077 == 0
    taken = footwork("serve", "--port", server.port, "-m", "human")
    assert (taken.returncode, "Choose another --port" in taken.stderr) == (2, True)


def test_an_allowed_host_may_be_given_with_its_port(serve):
    server = serve(flags=["--allow-host", "Box.test:9000"])
    statuses = [server.http.get("/api/server", headers={"Host": host}).status_code for host in ("box.test:9000", "box")]
    assert statuses == [200, 403]
