from django.db import connection

from gleanery.services.studies import text_index
from gleanery.services.studies.selection import Selection, selected
from tests.reviews import add_studies


def test_indexing_leaves_no_words_for_a_later_writer_to_merge(cast, monkeypatch):
    monkeypatch.setattr(text_index, "_BATCH", 8)
    monkeypatch.setattr(text_index, "_MOST_PENDING", 1)
    add_studies(cast.owner, 30)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT gin_clean_pending_list('citationtext_words')")
            assert cursor.fetchone() == (0,)
    assert selected(cast.owner, Selection(q="found")).count() == 30
