"""The editor over HTTP, for one analyst's browser on this machine alone."""

import logging
import mimetypes
import os
import re
import secrets
import socket
import webbrowser
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from scorecard.config.loading import MAX_CONFIG_BYTES, read_text
from scorecard.develop.bench import Progress, quiet
from scorecard.editor.open_config import ConflictError
from scorecard.editor.session import Editor
from scorecard.errors import OUT_OF_MEMORY, ConfigError, DataError, FitError, OutputError, ScorecardError
from scorecard.io.output import exists, locked

LOOPBACK = "127.0.0.1"
_STATIC = Path(__file__).parent / "static"
_NOTHING_ELSE = "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; img-src 'self' data:; object-src 'none'; {_NOTHING_ELSE}",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_REPORT_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; {_NOTHING_ELSE}"


class _Asked(BaseModel):
    action: dict[str, Any]
    segment: str | None = None


class _Act(_Asked):
    revision: int
    name: str | None = None


def application(editor: Editor, token: str, port: int) -> Starlette:
    hosts = {f"{name}{'' if port == 80 else f':{port}'}" for name in (LOOPBACK, "localhost")}
    # Windows takes types from its registry, where this is often text/plain, and browsers then refuse the modules.
    mimetypes.add_type("text/javascript", ".js")

    def refusal(request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host")
        if host not in hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return _failure("The editor answers only its own page, at the address that it printed.", 403)
        given = headers.get("authorization", "").encode()
        if request.url.path.startswith("/api") and not secrets.compare_digest(given, f"Bearer {token}".encode()):
            return _failure("Open the whole address that `scorecard edit` printed, with its token.", 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_CONFIG_BYTES:
            return _failure("A request must state its length, and be under 1 MB.", 413)
        return None

    async def guard(request: Request, go_on: Callable[[Request], Awaitable[Response]]) -> Response:
        response = refusal(request) or await go_on(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def state(request: Request) -> Response:
        return JSONResponse(editor.state(request.query_params.get("name"), request.query_params.get("segment")))

    async def act(request: Request) -> Response:
        asked = _Act.model_validate_json(await request.body())
        return JSONResponse(
            await run_in_threadpool(editor.answer, asked.revision, asked.action, asked.segment, asked.name)
        )

    async def preview(request: Request) -> Response:
        asked = _Asked.model_validate_json(await request.body())
        action, arguments = str(asked.action.pop("type", None)), asked.action | {"segment": asked.segment}
        return JSONResponse(await run_in_threadpool(lambda: editor.preview(action, **arguments)))

    def report(request: Request) -> Response:
        page = editor.report(request.path_params["key"])
        if page is None or not exists(page):
            return _failure("There is no such report. Build the card again.", 404)
        return FileResponse(page, headers={"Content-Security-Policy": _REPORT_POLICY})

    return Starlette(
        routes=[
            Route("/", lambda _: FileResponse(_STATIC / "index.html")),
            Route("/api/state", state),
            Route("/api/pulse", lambda _: JSONResponse(editor.pulse())),
            Route("/api/act", act, methods=["POST"]),
            Route("/api/preview", preview, methods=["POST"]),
            Route("/report/{key}", report),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)],
        exception_handlers=dict.fromkeys([ScorecardError, ValidationError, MemoryError, Exception], _explained),
    )


def _failure(message: str, status: int, **more: str) -> Response:
    return JSONResponse({"error": message, **more}, status)


def _explained(request: Request, error: Exception) -> Response:
    match error:
        case ConflictError():
            return _failure(str(error), 409, conflict=error.kind)
        case DataError() if not isinstance(error, FitError):
            # Such a message may quote an applicant's cell.
            logging.getLogger("scorecard").warning(error)
            column = re.search(r"column '[^']*'", str(error))
            return _failure(
                f"The {column[0] if column else 'data'} cannot be read that way. The terminal says why.", 422
            )
        case ScorecardError():
            return _failure(str(error), 422)
        case MemoryError():
            return _failure(OUT_OF_MEMORY, 422)
        case ValidationError():
            first = error.errors()[0]
            return _failure(f"The request cannot be read: {' '.join([*map(str, first['loc']), first['msg']])}.", 422)
    return _failure("The editor met a fault of its own, which the terminal shows. Your edits are kept.", 500)


class Server:
    """Listens from the moment that it is made, and answers once it runs."""

    def __init__(self, editor: Editor, listener: socket.socket) -> None:
        self.editor, self._listener = editor, listener
        self.token, port = secrets.token_urlsafe(24), listener.getsockname()[1]
        self.origin = f"http://{LOOPBACK}:{port}"
        # After the #, the token is never sent in an address, and so is in no log.
        self.address = f"{self.origin}/#token={self.token}"
        app = application(editor, self.token, port)
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False, server_header=False)
        )

    def run(self, *, browser: bool = False) -> None:
        """Until Ctrl-C, or `stop`."""
        if browser:
            Thread(target=webbrowser.open, args=[self.address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            self._uvicorn.run([self._listener])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


@contextmanager
def serving(config: Path, port: int = 0, progress: Progress = quiet) -> Iterator[Server]:
    """Port 0 is any free one. What can fail quickly does so before the data is read."""
    read_text(config)
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((LOOPBACK, port)))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
            raise ConfigError(f"Cannot listen on port {port}: {cause}. Leave out --port to take a free one.") from None
        # Else each small answer waits 40 ms for the browser's acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            stack.enter_context(locked(config.with_name(f"{config.name}.editor"), 0, called=config))
        except OutputError:
            if not exists(config.with_name(f".{config.name}.editor.scorecard-lock")):
                raise
            raise ConfigError(f"Another `scorecard edit` has {config.name} open. Use that one, or end it.") from None
        yield Server(stack.enter_context(Editor(config, progress=progress)), listener)
