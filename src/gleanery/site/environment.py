"""Mistakes in the environment variables, found before Django stumbles over them."""

import os
from importlib.util import find_spec

_NEEDS = {
    "GLEANERY_S3_BUCKET": ("s3", ["storages", "boto3"]),
    "GLEANERY_OIDC_ISSUER": ("oidc", ["jwt", "requests", "oauthlib"]),
    "GLEANERY_ORCID_CLIENT_ID": ("oidc", ["jwt", "requests", "oauthlib"]),
}
_GO_TOGETHER = [
    ["GLEANERY_OIDC_ISSUER", "GLEANERY_OIDC_CLIENT_ID", "GLEANERY_OIDC_CLIENT_SECRET"],
    ["GLEANERY_ORCID_CLIENT_ID", "GLEANERY_ORCID_CLIENT_SECRET"],
]
_CHOICES = {
    "GLEANERY_REGISTRATION": ["invitation", "administrators", "any-link", "open"],
    "GLEANERY_LOG": ["plain", "json"],
}


def mistakes() -> list[str]:
    found = []
    for name, (extra, modules) in _NEEDS.items():
        if os.environ.get(name) and not all(map(find_spec, modules)):
            found.append(f'{name} needs more packages. In a checkout: pip install ".[{extra}]"')
    found += (
        f"Set all of {', '.join(names)}, or none."
        for names in _GO_TOGETHER
        if 0 < sum(bool(os.environ.get(name)) for name in names) < len(names)
    )
    for name, choices in _CHOICES.items():
        if os.environ.get(name, "").lower() not in ("", *choices):
            found.append(f"{name} must be one of: {', '.join(choices)}.")
    if not (os.environ.get("GLEANERY_PROXIES") or "0").isdecimal():
        found.append("GLEANERY_PROXIES must be a number: how many proxies stand in front.")
    return found
