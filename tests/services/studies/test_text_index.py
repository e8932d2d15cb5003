from django.db import connection

from gleanery.models.studies import Search
from gleanery.services.studies import text_index
from gleanery.services.studies.selection import Selection, selected
from tests.reviews import add_studies


def unmerged_pages():
    if connection.vendor == "sqlite":
        return 0
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('citationtext_words')")
        return cursor.fetchone()[0]


def test_the_indexing_job_leaves_no_words_for_a_later_writer_to_merge(cast, monkeypatch):
    monkeypatch.setattr(text_index, "_BATCH", 8)
    monkeypatch.setattr(text_index, "_MOST_PENDING", 1)
    add_studies(cast.owner, 30)
    assert unmerged_pages() == 0
    assert selected(cast.owner, Selection(q="found")).count() == 30


def test_a_search_completes_the_index_and_leaves_no_words_to_merge(cast):
    search = add_studies(cast.owner, 30)
    text_index.forget_after(search.pk, 10)
    assert Search.objects.get().indexed_count == 10
    assert selected(cast.owner, Selection(q="found")).count() == 30
    assert unmerged_pages() == 0
