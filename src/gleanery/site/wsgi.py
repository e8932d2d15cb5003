"""The application, as the web server loads it in each of its processes."""

import gc
import os
import sys
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from gleanery.site.processes import exit_with_parent

exit_with_parent()
os.environ["DJANGO_SETTINGS_MODULE"] = "gleanery.site.settings"
application = get_wsgi_application()
import_module("gleanery.services.operating.starting").enter_when_reachable()
# Loaded now, so that no request waits for it and the collector need never look at it again.
import_module(settings.ROOT_URLCONF)
gc.freeze()
# After each of its queries, a request may have to wait this long for a thread that is computing.
sys.setswitchinterval(0.0005)
