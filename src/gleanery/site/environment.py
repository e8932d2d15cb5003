"""Mistakes in the environment variables, found before Django stumbles over them."""

import os
from importlib.util import find_spec
from urllib.parse import urlsplit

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
_NUMBERS = {
    "GLEANERY_PROXIES": "how many proxies stand in front",
    "GLEANERY_IMPORT_HISTORY_DAYS": "how many days",
}
_ESCAPED = ", with any / ? # or @ in the password percent-encoded"
_ADDRESSES = {
    "GLEANERY_URL": (("http", "https"), "https://reviews.example.org, without a path"),
    "GLEANERY_SMTP_URL": (("smtp", "smtps", "smtp+plain"), f"smtp://user:password@host{_ESCAPED}"),
    "GLEANERY_S3_ENDPOINT": (("http", "https"), "https://s3.example.org"),
    "GLEANERY_OIDC_ISSUER": (("https",), "https://login.example.org"),
    "GLEANERY_ORCID_ISSUER": (("https",), "https://sandbox.orcid.org"),
    "DATABASE_URL": (("postgres", "postgresql"), f"postgres://user:password@host/name{_ESCAPED}"),
}
# It signs reset links, so whoever guesses it can open any account.
_SHORTEST_SECRET = 32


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
    if os.environ.get("GLEANERY_S3_ENDPOINT") and not os.environ.get("GLEANERY_S3_BUCKET"):
        found.append("Set GLEANERY_S3_BUCKET too, or the files would stay in the data folder.")
    return found + _malformed()


def _malformed() -> list[str]:
    found = []
    for name, choices in _CHOICES.items():
        if os.environ.get(name, "").lower() not in ("", *choices):
            found.append(f"{name} must be one of: {', '.join(choices)}.")
    for name, meaning in _NUMBERS.items():
        if not (os.environ.get(name) or "0").isdecimal():
            found.append(f"{name} must be a number: {meaning}.")
    # The value is never quoted, since it may hold a password.
    for name, (schemes, example) in _ADDRESSES.items():
        if os.environ.get(name) and not _is_address(name, schemes):
            found.append(f"{name} must be an address such as {example}.")
    if 0 < len(os.environ.get("GLEANERY_SECRET_KEY", "")) < _SHORTEST_SECRET:
        found.append(f"GLEANERY_SECRET_KEY must be at least {_SHORTEST_SECRET} random characters.")
    return found


def _is_address(name: str, schemes: tuple[str, ...]) -> bool:
    try:
        parts = urlsplit(os.environ[name])
        _ = parts.port
    except ValueError:
        return False
    if name == "GLEANERY_URL" and (parts.path.strip("/") or parts.query):
        return False
    # PostgreSQL's own socket needs no host.
    has_host = bool(parts.hostname) or name == "DATABASE_URL"
    return parts.scheme in schemes and has_host and "@" not in parts.path and not parts.fragment
