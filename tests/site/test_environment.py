"""A malformed setting is named, never ignored or quoted."""

import pytest

from gleanery.site.environment import mistakes


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GLEANERY_URL", "reviews.example.org"),
        ("GLEANERY_URL", "https://example.org/reviews"),
        ("GLEANERY_SMTP_URL", "mail.example.org:587"),
        ("GLEANERY_SMTP_URL", "smtp://me:s3cret/word@mail.example.org"),
        ("GLEANERY_SMTP_URL", "smtp://me:123/s3cret@mail.example.org"),
        ("GLEANERY_ORCID_ISSUER", "http://orcid.example.org"),
        ("GLEANERY_IMPORT_HISTORY_DAYS", "month"),
        ("GLEANERY_SECRET_KEY", "s3cret"),
        ("DATABASE_URL", "mysql://me:s3cret@db.example.org/reviews"),
        ("DATABASE_URL", "postgres://me:123#s3cret@db.example.org/reviews"),
    ],
)
def test_a_malformed_value_is_named_without_its_password(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    (mistake,) = mistakes()
    assert (mistake.startswith(f"{name} must be"), "s3cret" in mistake) == (True, False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GLEANERY_URL", "https://reviews.example.org:8443/"),
        ("GLEANERY_URL", "http://[::1]:8000"),
        ("GLEANERY_SMTP_URL", "smtps://me%40example.org:a%2Fb@mail.example.org"),
        ("GLEANERY_ORCID_ISSUER", "https://login.example.org/realms/staff"),
        ("DATABASE_URL", "postgres:///reviews"),
        ("DATABASE_URL", "postgresql://me@db.example.org:5433/reviews?sslmode=require"),
    ],
)
def test_a_sound_value_is_taken(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    assert mistakes() == []


def test_an_endpoint_without_a_bucket_is_refused(monkeypatch):
    monkeypatch.setenv("GLEANERY_S3_ENDPOINT", "https://s3.example.org")
    assert mistakes() == ["Set GLEANERY_S3_BUCKET too, or the files would stay in the data folder."]
