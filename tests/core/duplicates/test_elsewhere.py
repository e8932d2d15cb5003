import pytest

from gleanery.core.citations.record import Record
from gleanery.core.duplicates import elsewhere
from gleanery.core.duplicates.matching import find_duplicates


@pytest.mark.parametrize("in_idle_time", [False, True])
def test_another_process_finds_the_same_duplicates(monkeypatch, in_idle_time):
    monkeypatch.setattr(elsewhere, "_BATCH", 2)
    titles = ("Cooling after stroke in rats", "Sleep and memory in aged mice")
    records = [Record(title=titles[n % 2], year=2020, doi=f"10.1000/{n % 2}") for n in range(7)]
    known = {"known_distinct": [(0, 2)], "known_groups": [[1, 3]]}
    found = elsewhere.find_duplicates_elsewhere(records, **known, in_idle_time=in_idle_time)
    assert found.groups
    assert found == find_duplicates(records, **known)
