"""How routes that take a file describe their body.

Declared as a parameter, the body would be read before the sender's right is checked.
"""

from typing import Any

FILE = {"type": "string", "format": "binary"}


def multipart(**parts: object) -> dict[str, Any]:
    schema = {"type": "object", "properties": parts, "required": ["file"]}
    content = {"multipart/form-data": {"schema": schema}}
    return {"requestBody": {"required": True, "content": content}}


ONE_FILE = multipart(file=FILE)
