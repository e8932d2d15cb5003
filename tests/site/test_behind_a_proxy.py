import json
import logging
import subprocess
import sys

import pytest

from gleanery.site.logs import JsonFormatter, PlainFormatter
from tests.cast import PASSWORD

PUBLIC = "https://reviews.example.org"


def test_with_an_https_address_the_deployment_check_is_clean(instance):
    env = instance.env | {
        "GLEANERY_URL": PUBLIC,
        "DJANGO_SETTINGS_MODULE": "gleanery.site.settings",
    }
    command = [sys.executable, "-m", "django", "check", "--deploy", "--fail-level", "WARNING"]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.stdout == "System check identified no issues (2 silenced).\n", result.stderr


def test_with_an_https_address_browsers_are_kept_on_tls(instance):
    instance.env |= {"GLEANERY_URL": PUBLIC, "GLEANERY_LOG": "json", "GLEANERY_PROXIES": "1"}
    for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET"):
        instance.env[f"GLEANERY_OIDC_{name}"] = "https://127.0.0.1/never-asked"
    with instance.serve(by="web") as server, server.client() as client:
        page = client.get(
            "/sign-in/?next=/x", headers={"X-Forwarded-For": "192.0.2.9, 203.0.113.1"}
        )
        plain = client.get("/sign-in/", headers={"X-Forwarded-Proto": "http"})
    assert "Sign in with your institution" in page.text
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert "; Secure" in page.headers["Set-Cookie"]
    assert (plain.status_code, plain.headers["Location"]) == (301, f"{PUBLIC}/sign-in/")
    line = json.loads(instance.log.read_text().splitlines()[-1])
    assert [line[key] for key in ("route", "status", "client")] == ["/sign-in/", 200, "203.0.113.1"]


def test_sign_in_limits_count_by_the_address_that_the_proxy_saw(cast, client, settings):
    def attempt(login, password, forwarded):
        typed = {"login": login, "password": password}
        return client.post("/sign-in/", typed, headers={"X-Forwarded-For": forwarded})

    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "3/h/ip"}
    for number in range(3):
        attempt(f"nobody{number}@example.org", "wrong", f"192.0.2.{number}, 203.0.113.1")
    assert "Too many" in attempt(cast.outsider.email, PASSWORD, "192.0.2.9, 203.0.113.1").text
    assert attempt(cast.outsider.email, PASSWORD, "203.0.113.2").status_code == 302


@pytest.mark.parametrize("formatter", [PlainFormatter(), JsonFormatter()])
@pytest.mark.parametrize(
    "text",
    [
        "Internal Server Error: /join/s3cret-Link_1/",
        "Internal Server Error: /password/1/s3cret-key/",
        "GET /sign-in/oidc/callback/?code=s3cret&state=s3cret",
        "Authorization: Bearer gl_s3cret",
        "could not reach postgres://gleanery:s3cret@db/gleanery",
        "the key is s3cret of the bucket",
    ],
)
def test_no_secret_reaches_the_log_in_a_message_or_a_traceback(formatter, text, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "s3cret of the bucket")
    failure = (ValueError, ValueError(text), None)
    line = formatter.format(logging.LogRecord("any", logging.ERROR, "", 0, "%s", (text,), failure))
    assert ("s3cret" in line, line.count("[hidden]") >= 2) == (False, True)


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("GLEANERY_PROXIES", "10.0.0.1", "must be a number"),
        ("GLEANERY_REGISTRATION", "administrator", "must be one of"),
        ("GLEANERY_ORCID_CLIENT_ID", "APP-1", "GLEANERY_ORCID_CLIENT_SECRET"),
        ("GLEANERY_S3_BUCKET", "reviews", "Set GLEANERY_SECRET_KEY"),
    ],
)
def test_a_mistake_in_the_settings_is_named(instance, variable, value, message):
    instance.env[variable] = value
    result = instance.run("worker")
    assert (result.returncode, message in result.stderr) == (1, True)
