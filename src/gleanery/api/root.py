"""The API as a whole: its routers, its description and its errors."""

import json
from decimal import Decimal
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.operation import Operation
from ninja.parser import Parser
from pydantic.alias_generators import to_camel

from gleanery.api import (
    accounts,
    allocation,
    annotations,
    audit_trail,
    decision_import,
    duplicates,
    exports,
    full_texts,
    investigations,
    jobs,
    overview,
    parcels,
    pilots,
    prisma,
    projects,
    question_import,
    questions,
    ranking,
    reconciliation,
    screening,
    search_files,
    search_removal,
    searches,
    stages,
    statistics,
    stopping,
    studies,
    study_updates,
)
from gleanery.api.auth import BearerToken
from gleanery.api.calculations import UNDERWAY_HEADERS, underway_response
from gleanery.api.description import Description
from gleanery.api.problems import MEDIA_TYPE, Problem, problem_response
from gleanery.core.errors import Code, Refusal
from gleanery.services.calculations.asking import Underway


class ExactParser(Parser):
    """A float would round a decimal past 15 digits without a word."""

    def parse_body(self, request: HttpRequest) -> Any:
        return json.loads(request.body, parse_float=Decimal)


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return to_camel(operation.view_func.__name__)

    def get_openapi_schema(
        self, *, path_prefix: str | None = None, path_params: dict[str, Any] | None = None
    ) -> Description:
        schema = Description(self, path_prefix or self.get_root_path(path_params or {}))
        schema["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        for methods in schema["paths"].values():
            for operation in methods.values():
                operation["responses"]["default"] = {"description": "Refused", "content": content}
                if "UnderwayOut" in str(operation["responses"].get(202)):
                    operation["responses"][202]["headers"] = UNDERWAY_HEADERS
        return schema


api = Api(
    title="Gleanery",
    version="1",
    urls_namespace="api",
    auth=BearerToken(),
    parser=ExactParser(),
    docs_url=None,
)
for topic in (
    accounts,
    allocation,
    pilots,
    projects,
    overview,
    search_files,
    searches,
    jobs,
    search_removal,
    studies,
    duplicates,
    study_updates,
    stages,
    screening,
    ranking,
    stopping,
    decision_import,
    full_texts,
    statistics,
    questions,
    question_import,
    annotations,
    reconciliation,
    exports,
    parcels,
    audit_trail,
    investigations,
    prisma,
):
    api.add_router("", topic.router)
api.add_exception_handler(Underway, underway_response)  # type: ignore[arg-type]


@api.exception_handler(AuthenticationError)
def _not_signed_in(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a valid API token in the header 'Authorization: Bearer TOKEN'."
    return problem_response(Refusal(Code.NOT_SIGNED_IN, detail))


@api.exception_handler(HttpError)
def _unparsed(request: HttpRequest, error: HttpError) -> HttpResponse:
    return problem_response(Refusal(Code.MALFORMED_REQUEST, "Send the body as JSON, in UTF-8."))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = [
        # A location starts with where the value came from, and then the view's own parameter.
        {"field": ".".join(map(str, fault["loc"][2:] or fault["loc"][1:])), "detail": fault["msg"]}
        for fault in error.errors[:100]
    ]
    detail = " ".join(f"{fault['field']}: {fault['detail']}." for fault in faults[:5])
    return problem_response(Refusal(Code.INVALID_INPUT, detail, errors=faults))
