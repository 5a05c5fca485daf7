"""Every error has OpenAI's shape, in the JSON API too, so that a client reads them all one way."""

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from footwork.core.arguments import BadArguments
from footwork.core.errors import BadReply, Conflict, FootworkError, SetupError
from footwork.core.text import shorten, well_formed

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class ApiError(FootworkError):
    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.param = status, code, param

    def body(self) -> dict[str, object]:
        kind = _TYPES.get(self.status, "invalid_request_error" if self.status < 500 else "server_error")
        return {"error": {"message": well_formed(str(self)), "type": kind, "code": self.code, "param": self.param}}

    def response(self) -> JSONResponse:
        # Unless it is told, the openai client sends a request again after a 409 or a 5xx.
        headers = {"Retry-After": "1"} if self.status == 429 else {"x-should-retry": "false"}
        headers |= {"WWW-Authenticate": "Bearer"} if self.status == 401 else {}
        return JSONResponse(self.body(), self.status, headers)


def api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case Conflict():
            return ApiError(409, "conflict", str(error))
        case BadReply():
            return ApiError(422, "slip", str(error))
        case SetupError(__cause__=BadArguments(path=path)) if path:
            return ApiError(400, "invalid_request", str(error), well_formed(f"arguments.{path}"))
        case SetupError():
            return ApiError(400, "invalid_request", str(error))
        case RequestValidationError():
            return _invalid(error)
        case HTTPException():
            code = {404: "not_found", 405: "wrong_method"}.get(error.status_code, "invalid_request")
            return ApiError(error.status_code, code, f"{error.detail}. /openapi.json describes what there is.")
        case FootworkError():
            return ApiError(500, "server_error", str(error))
    return ApiError(
        500, "server_error", f"The server failed with {type(error).__name__}. Its terminal has the details."
    )


def _invalid(error: RequestValidationError) -> ApiError:
    first = error.errors()[0]
    place = shorten(well_formed(".".join(map(str, first["loc"][1:]))), 100)
    if first["type"] == "json_invalid" or not place:
        return ApiError(400, "invalid_request", "Send a JSON object, with Content-Type: application/json.")
    said = "there is no such field" if first["type"] == "extra_forbidden" else first["msg"]
    return ApiError(400, "invalid_request", f"{place}: {said}. /openapi.json describes the request.", place)
