"""The settings for accounts and sign-in."""

import os

AUTH_USER_MODEL = "gleanery.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "projects"

_registration = os.environ.get("GLEANERY_REGISTRATION", "").lower()
OPEN_REGISTRATION = _registration == "open"
ANY_LINK_MAKES_ACCOUNT = _registration in ("any-link", "open")
ACCOUNTS_NEED_ADMINISTRATOR = _registration == "administrators"

_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
    {
        "NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["name", "email"]},
    },
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_ADAPTER = "gleanery.web.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "gleanery.web.accounts.forms.SignInForm",
    "change_password": "gleanery.web.accounts.forms.ChangePasswordForm",
    "reset_password": "gleanery.web.accounts.forms.ForgottenPasswordForm",
    "reset_password_from_key": "gleanery.web.accounts.forms.ResetPasswordForm",
}

# Behind a proxy, everyone would otherwise share its address, and so one allowance of attempts.
ALLAUTH_TRUSTED_PROXY_COUNT = int(os.environ.get("GLEANERY_PROXIES") or 0)

_ISSUERS = {
    "oidc": os.environ.get("GLEANERY_OIDC_ISSUER", ""),
    "orcid": os.environ.get("GLEANERY_ORCID_ISSUER") or "https://orcid.org",
}
_NAMES = {"oidc": os.environ.get("GLEANERY_OIDC_NAME") or "your institution", "orcid": "ORCID"}
_SCOPES = {"oidc": ["openid", "profile", "email"], "orcid": ["openid"]}
SIGN_IN_PROVIDERS = {
    key: {
        "provider_id": key,
        "name": _NAMES[key],
        "client_id": client_id,
        "secret": os.environ.get(f"GLEANERY_{key.upper()}_CLIENT_SECRET", ""),
        "settings": {
            "server_url": issuer.rstrip("/"),
            "scope": _SCOPES[key],
            "oauth_pkce_enabled": key == "oidc",
        },
    }
    for key, issuer in _ISSUERS.items()
    if (client_id := os.environ.get(f"GLEANERY_{key.upper()}_CLIENT_ID"))
}
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": list(SIGN_IN_PROVIDERS.values())}}
SOCIALACCOUNT_ADAPTER = "gleanery.web.accounts.provider_adapter.ProviderAdapter"
