"""Who may ask, and what a browser may do with the answer."""

import secrets
from collections.abc import Callable
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newshive.web.listener import is_loopback

BODY_LIMIT = 2 * 2**20
TOO_LARGE = f"A request may carry at most {BODY_LIMIT // 2**20} MB."
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    # Under "no-referrer", browsers would send our own forms with the origin "null".
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "private, no-cache",
}
_OPEN = ("/static/", "/healthz")
_MONTH = 30 * 86_400

Refusal = Callable[[Request, int, str], Response]


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, cookie: str, refuse: Refusal) -> None:
        self._app, self._token, self._cookie, self._refuse = app, token, cookie, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope.get("method") == "HEAD":  # Monitors send it, FastAPI refuses it, and uvicorn drops the body.
            scope = {**scope, "method": "GET"}
        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send_guarded)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "")
        # A foreign name that resolves to this machine would let its site read us. It cannot know the token.
        if not self._token and not _names_loopback(host):
            message = "Without a token, only localhost is served. Set NEWSHIVE_TOKEN to use another name."
            return self._refuse(request, 400, message)
        if _from_another_site(request, host):
            return self._refuse(request, 403, "The request came from another site, and was refused.")
        # Starlette counts the bytes that do arrive, but its own refusal does not name the limit.
        if int(request.headers.get("content-length", 0)) > BODY_LIMIT:
            return self._refuse(request, 413, TOO_LARGE)
        if not self._token or request.scope["path"].startswith(_OPEN):
            return None
        in_address = self._is_token(request.query_params.get("token"))
        if in_address and request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            return self._sign_in(request, self._token)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        in_header = scheme.lower() == "bearer" and self._is_token(bearer)
        if in_address or in_header or self._is_token(request.cookies.get(self._cookie)):
            return None
        refusal = self._refuse(request, 401, "This server needs its token, which it printed when it started.")
        refusal.headers["www-authenticate"] = "Bearer"
        return refusal

    def _is_token(self, given: str | None) -> bool:
        return bool(given and self._token and secrets.compare_digest(given.encode(), self._token.encode()))

    def _sign_in(self, request: Request, token: str) -> Response | None:
        """Moves the token from the address, which people share, to a cookie."""
        url = request.url.remove_query_params("token")
        if url.path.endswith(".atom"):  # Feed readers accept HTML, and keep no cookies.
            return None
        response = RedirectResponse(str(url), 303)
        response.set_cookie(self._cookie, token, _MONTH, httponly=True, secure=url.scheme == "https")
        return response


def _names_loopback(host: str) -> bool:
    try:
        return "@" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _from_another_site(request: Request, host: str) -> bool:
    if (origin := request.headers.get("origin")) is not None:
        return origin.partition("://")[2].lower() != host.lower()
    site = request.headers.get("sec-fetch-site", "none")
    return request.method != "GET" and site not in ("same-origin", "none")
