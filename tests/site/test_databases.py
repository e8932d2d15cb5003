from pathlib import Path

from gleanery.site.databases import databases


def test_options_in_the_url_come_after_the_planners_settings_and_so_override_them():
    url = "postgres://db.example/reviews?options=-c%20random_page_cost%3D4"

    writing, reading = (each["OPTIONS"]["options"] for each in databases(url, Path()).values())

    assert writing.index("random_page_cost=1.1") < writing.index("random_page_cost=4")
    assert reading == f"{writing} -c default_transaction_read_only=on"
