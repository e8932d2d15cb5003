"""How routes that take a file describe their body.

Declared as a parameter, the body would be read before the sender's right is checked.
"""

from typing import Any
from uuid import UUID

from pydantic import Field

from gleanery.api.schemas import In

FILE = {"type": "string", "format": "binary"}


class Once(In):
    operation_id: UUID | None = Field(None, description="Makes the request safe to send again.")


def multipart(**parts: object) -> dict[str, Any]:
    schema = {"type": "object", "properties": parts, "required": ["file"]}
    content = {"multipart/form-data": {"schema": schema}}
    return {"requestBody": {"required": True, "content": content}}


ONE_FILE = multipart(file=FILE)
