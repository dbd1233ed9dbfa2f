"""Keeping other web sites, and oversized uploads, away from the local server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_BYTES = 2 * 10**9
TOO_LARGE = (
    f"An upload may be {MAX_UPLOAD_BYTES // 10**9} GB at most. Name larger files on the command "
    "line."
)


class Guard:
    """A foreign Host is DNS rebinding, and a foreign Origin is another site's script."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self.hosts = {name + f":{port}" * (port != 80) for name in ("127.0.0.1", "localhost")}
        sockets = " ".join(f"ws://{host}" for host in sorted(self.hosts))
        self.policy = (
            f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {sockets}; "
            "frame-ancestors 'none'"
        )

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        host = headers.get("host")
        embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and headers.get("sec-fetch-mode") != "navigate"
        )
        if (
            host not in self.hosts
            or headers.get("origin") not in (None, f"http://{host}")
            or embedded
        ):
            return PlainTextResponse("This page answers only to its own address.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("An upload must state its length.", 411)
        if int(headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
            return PlainTextResponse(TOO_LARGE, 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = self.policy
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if refusal is None:
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)
