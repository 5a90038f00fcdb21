"""The lab's web server: who may ask, and for how much. It computes nothing itself.

Everything lies under `/TOKEN/`, so each of a page's relative addresses carries the token.
"""

import asyncio
import hmac
import ipaddress
import re
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from games.errors import HouseEdgeError
from houseedge.lab.editor import read_draft, save_draft, watched_text
from houseedge.lab.jobs import JOBS, NOT_SHARED, Workspace
from houseedge.lab.workers import Order, Workers

MAX_WAITING = 200
MAX_UPLOAD = 2_000_000_000
SHARED_SECONDS = 10
_MAX_REQUEST, _MAX_SHARED_REQUEST = 1_000_000, 20_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class _Guard:
    """Lets in only the lab's own page. There are no websockets, so none is accepted."""

    def __init__(self, app: ASGIApp, token: str, is_our_host: Callable[[str], bool]) -> None:
        self._app, self._token, self._is_our_host = app, token, is_our_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif scope["type"] == "http" and (refusal := self._refusal(scope)):
            await PlainTextResponse(refusal, 403)(scope, receive, with_headers)
        else:
            await self._app(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, token = headers.get("host", ""), [*scope["path"].split("/"), ""][1]
        if not self._is_our_host(host):
            return "The lab does not answer to this name. Open the address that it printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The lab answers only its own page."
        if not hmac.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return "This address lacks the lab's token. Open the one that it printed."
        return None


def _host_check(name: str, shared: bool) -> Callable[[str], bool]:
    """Another site can point a name of its own at this machine, but not a numeric address."""

    def is_ours(header: str) -> bool:
        host = re.sub(r":\d+$", "", header.lower()).strip("[]")  # a tunnel may change the port
        with suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback or shared
        return host in ("localhost", name.lower())

    return is_ours


class _Api:
    def __init__(self, workspace: Workspace, workers: Workers) -> None:
        self._workspace, self._workers, self._waiting = workspace, workers, 0

    async def job(self, request: Request) -> Response:
        if (job := JOBS.get(request.path_params["name"])) is None:
            raise HTTPException(404, "the lab has no such job; reload the page")
        if not job.shared:
            self._refuse_if_shared()
        order = Order(job.function, await self._asked(request))
        if self._waiting >= MAX_WAITING:
            raise HTTPException(503, "the lab is too busy just now; try again in a moment")
        seconds = min(job.seconds, SHARED_SECONDS) if self._workspace.shared else job.seconds
        answer = asyncio.create_task(self._workers.answer(order, seconds))
        # The page hangs up on a request that a newer one replaces.
        hung_up = asyncio.ensure_future(request.receive())
        hung_up.add_done_callback(lambda _: answer.cancel())
        self._waiting += 1
        try:
            await asyncio.wait([answer])
        finally:
            self._waiting -= 1
            hung_up.cancel()
        if answer.cancelled():
            raise ClientDisconnect
        body, status, filename, _ = answer.result()
        if filename:
            saved_as = {"Content-Disposition": f'attachment; filename="{filename}"'}
            return Response(body, status, saved_as, "application/octet-stream")
        return Response(body, status, media_type="application/json")

    async def upload(self, request: Request) -> Response:
        """Keeps a file in the workspace's folder, under a name of the server's own."""
        self._refuse_if_shared()
        path = self._workspace.folder / f"upload-{secrets.token_hex(8)}"
        with path.open("wb") as file:
            async for chunk in _at_most(MAX_UPLOAD, request):
                file.write(chunk)
        return JSONResponse({"upload": path.name})

    async def file(self, _: Request) -> Response:
        """The page asks each second, so this takes no worker."""
        self._refuse_if_shared()
        return JSONResponse(watched_text(self._workspace))

    async def draft(self, request: Request) -> Response:
        """Gives the editor's saved state, after replacing it with any that was sent."""
        self._refuse_if_shared()
        if state := await self._asked(request):
            save_draft(self._workspace, state)
        return JSONResponse(read_draft(self._workspace))

    async def _asked(self, request: Request) -> dict[str, Any]:
        most = _MAX_SHARED_REQUEST if self._workspace.shared else _MAX_REQUEST
        body = b"".join([chunk async for chunk in _at_most(most, request)])
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            if isinstance(asked := msgspec.json.decode(body), dict):
                return asked
        raise HTTPException(400, "the request is not a JSON object; reload the page")

    def _refuse_if_shared(self) -> None:
        if self._workspace.shared:
            raise HTTPException(403, NOT_SHARED)


async def _at_most(most: int, request: Request) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most:
            raise HTTPException(413, f"the lab takes at most {most:,} bytes at once; send less")
        yield chunk


def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    return JSONResponse({"error": str(error)}, 400)


def application(workspace: Workspace, workers: Workers, token: str, host: str) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        workers.start()
        yield
        workers.stop()

    api, here = _Api(workspace, workers), Path(__file__).parent
    routes = [
        Route("/api/upload", api.upload, methods=["POST"]),
        Route("/api/file", api.file, methods=["POST"]),
        Route("/api/draft", api.draft, methods=["POST"]),
        Route("/api/{name}", api.job, methods=["POST"]),
        Mount("/report", StaticFiles(directory=here.parent / "report" / "templates")),
        Mount("/", StaticFiles(directory=here / "static", html=True)),
    ]
    expected = HTTPException, HouseEdgeError, OSError, ClientDisconnect
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        middleware=[Middleware(_Guard, token, _host_check(host, workspace.shared))],
        exception_handlers=dict.fromkeys(expected, _refused),
        lifespan=lifespan,
    )
