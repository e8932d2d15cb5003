"""Where stored files go: the data folder, or a bucket."""

import os

from django.conf import global_settings

from gleanery.core.limits import MIB

STORAGES = {**global_settings.STORAGES, "default": {"BACKEND": "gleanery.site.disk.DiskStorage"}}

_bucket, _, _prefix = os.environ.get("GLEANERY_S3_BUCKET", "").partition("/")
if _bucket:
    STORAGES["default"] = {
        "BACKEND": "gleanery.site.s3.BucketStorage",
        "OPTIONS": {
            "bucket_name": _bucket,
            # Never the whole bucket: a restore deletes whatever is here and not in its backup.
            "location": _prefix.strip("/") or "gleanery",
            "endpoint_url": os.environ.get("GLEANERY_S3_ENDPOINT") or None,
            # The library's default keeps a file of any size in memory.
            "max_memory_size": 8 * MIB,
        },
    }
