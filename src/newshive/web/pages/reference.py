"""The API's reference, drawn from its OpenAPI description."""

from typing import Any

from fastapi import APIRouter, Response

from newshive.web.visit import Visiting, see

router = APIRouter()


@router.get("/api")
def reference(visit: Visiting) -> Response:
    return visit.page("reference", api=visit.request.app.openapi(), type_of=_type_of)


@router.get("/docs")
@router.get("/api/docs")
def usual_addresses() -> Response:
    return see("/api")


def _type_of(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(map(_type_of, schema["anyOf"]))
    if "items" in schema:
        return f"[{_type_of(schema['items'])}]"
    return str(schema.get("format") or schema.get("type", "any"))
