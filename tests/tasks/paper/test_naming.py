import pytest

from farfield.tasks.paper import naming


@pytest.mark.parametrize(
    ("name", "elsewhere", "family"),
    [
        ("oda del vesco", "del vesco, o.; tam, l. tolls", "del vesco"),
        ("oda del vesco", "o. del vesco et al.", "del vesco"),
        ("ana ruiz duarte", "cite as: tam l, ruiz\nduarte a (2016)", "ruiz duarte"),
        ("ana ruiz duarte", "a. r. duarte", "duarte"),
        ("ana ruiz duarte", "duarte ar, tam l", "duarte"),
        ("tam lee", "tam l, okoro n", "tam"),
        ("lee h tam", "l. h. tam et al.", "tam"),
        ("lee tam md", "tam l.", "tam"),
        ("ana ruiz duarte", "ana ruiz duarte, andrew finch; ruizduarte a", ""),
        ("lee h tam", "lee h. tam wrote it", ""),
    ],
)
def test_a_citation_of_the_paper_shows_the_family_name(name, elsewhere, family):
    places = naming.cited_parts(name.split(), f"{name}1, nia okoro2\n{elsewhere}")
    own = naming.OPENS_FAMILY, naming.IN_FAMILY
    assert " ".join(x for x, at in zip(name.split(), places, strict=True) if at in own) == family
