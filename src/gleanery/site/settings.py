"""Django's settings, from the environment. Every variable is optional; see docs/operating.md."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

import django_stubs_ext

from gleanery.core import limits
from gleanery.site import data_folder
from gleanery.site.databases import databases
from gleanery.site.logs import log_settings

django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent.parent

DATA_DIR = data_folder.locate()
SECRET_KEY = data_folder.secret_in_use(DATA_DIR)
DATABASES = databases(os.environ.get("DATABASE_URL", ""), DATA_DIR)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "gleanery_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_TEMP_DIR = DATA_DIR / "incoming"
FILE_UPLOAD_HANDLERS = ["gleanery.site.uploads.LargeChunkUploadHandler"]
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
EMBEDDINGS = os.environ.get("GLEANERY_EMBEDDINGS", "")
IMPORT_HISTORY_DAYS = int(os.environ.get("GLEANERY_IMPORT_HISTORY_DAYS") or 30)

# Links are built from this address, never from a request's Host header.
PUBLIC_URL = (os.environ.get("GLEANERY_URL") or "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    _public.netloc.removesuffix(f":{_public.port}"),
    *os.environ.get("GLEANERY_HOSTS", "").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
CSRF_FAILURE_VIEW = "gleanery.site.errors.csrf_failure"
CSRF_COOKIE_NAME = "gleanery_csrf"
SESSION_COOKIE_NAME = "gleanery_session"
SESSION_COOKIE_AGE = 30 * 24 * 60 * 60
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
if SECURE_SSL_REDIRECT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
# HSTS for subdomains, and preloading: those bind other sites, so they are not ours to ask for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "gleanery",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "allauth",
    "allauth.account",
    # Even with no provider, so that every instance has the same tables.
    "allauth.socialaccount",
]
MIDDLEWARE = [
    "gleanery.site.proxies.request_log",
    "gleanery.site.proxies.behind_tls",
    "django.middleware.security.SecurityMiddleware",
    "gleanery.site.middleware.protective_headers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "gleanery.site.giving_way.downloads_give_way",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "gleanery.site.middleware.Gate",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "gleanery.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_PACKAGE / "web" / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "gleanery.web.components",
            ],
        },
    }
]
FORM_RENDERER = "gleanery.web.forms.FormRenderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_PACKAGE / "web" / "static"]
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = "UTC"

_smtp = urlsplit(os.environ.get("GLEANERY_SMTP_URL", ""))
SENDS_MAIL = bool(_smtp.hostname)
EMAIL_HOST = _smtp.hostname or ""
EMAIL_USE_SSL = _smtp.scheme == "smtps"
EMAIL_USE_TLS = _smtp.scheme not in ("smtps", "smtp+plain")
EMAIL_PORT = _smtp.port or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_HOST_USER = unquote(_smtp.username or "")
EMAIL_HOST_PASSWORD = unquote(_smtp.password or "")
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("GLEANERY_MAIL_FROM") or f"gleanery@{_public.hostname}"

LOGGING = log_settings()

from gleanery.site.account_settings import *  # noqa: E402, F403
from gleanery.site.account_settings import SIGN_IN_PROVIDERS  # noqa: E402
from gleanery.site.storage_settings import *  # noqa: E402, F403

if SIGN_IN_PROVIDERS:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
