"""Puts the routes together, and turns errors into answers."""

import os
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from xxhash import xxh32_hexdigest

from newshive.errors import NewshiveError, NotFoundError, StoreError
from newshive.web import feeds, health, pages, rest
from newshive.web.guard import BODY_LIMIT, HEADERS, TOO_LARGE, Guard
from newshive.web.visit import Readers, Visit

_MENDS = {404: "There is nothing at this address.", 413: TOO_LARGE}


def create_app(db: Path, token: str | None = None) -> FastAPI:
    """The ASGI application for a database that exists. With no token, it answers only as localhost."""
    app = FastAPI(
        title="newshive",
        version=version("newshive"),
        summary="Stories, topics and bursts in the news. Times are in UTC.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # Both of FastAPI's own pages load from a CDN.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.readers = Readers(db)
    # Browsers share cookies between ports, and two databases may be served on one host.
    app.state.name = xxh32_hexdigest(os.fsencode(db.resolve()))
    for router in (*rest.ROUTERS, health.router, feeds.router):
        app.include_router(router)
    for router in pages.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("newshive.web", "static")]))
    for kind in (NewshiveError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=BODY_LIMIT)
    app.add_middleware(Guard, token=token, cookie=f"token-{app.state.name}", refuse=_refuse)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, NewshiveError):
        status = 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, StoreError) else 400
        return _refuse(request, status, str(error))
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        return _refuse(request, 422, " ".join(faults))
    if isinstance(error, HTTPException):
        response = _refuse(request, error.status_code, _MENDS.get(error.status_code, error.detail))
        response.headers.update(error.headers or {})
        return response
    response = _refuse(request, 500, "This is a fault in newshive. The server's terminal shows where.")
    response.headers.update(HEADERS)  # This answer is made outside the guard.
    return response


def _refuse(request: Request, status: int, message: str) -> Response:
    if request.scope["path"].startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
    return Visit(request).page(
        "error", status, code=status, phrase=HTTPStatus(status).phrase, message=message
    )
