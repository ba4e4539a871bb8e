import pytest
from support.files import marked, read

import farfield as ff


def test_each_child_of_the_root_is_a_document(tmp_path):
    first, second = read(
        tmp_path,
        "labelled.xml",
        "\n<?xml version='1.0' encoding='UTF-8'?>\n<All>\n  <!-- invented -->\n"
        "  <One id='a'><Number>12</Number> <Street>Oak &amp; Elm </Street>rear</One>\n"
        "  <One>\n    <Number>7</Number>\n    <Place><Town>Zeldam</Town></Place>\n  </One>\n</All>",
    )
    assert (first.id, first.text) == ("a", "12 Oak & Elm rear")
    assert marked(first) == [("12", "Number"), ("Oak & Elm", "Street")]
    assert second.text == "7 Zeldam"
    assert marked(second) == [("7", "Number"), ("Zeldam", "Place"), ("Zeldam", "Place/Town")]


def test_a_root_with_text_of_its_own_is_one_document(tmp_path):
    content = '<DOC><ENAMEX TYPE="PERSON">Zoë</ENAMEX> won.</DOC>'
    [document] = read(tmp_path, "x.xml", content.encode("utf-16"))
    assert (document.text, marked(document)) == ("Zoë won.", [("Zoë", "PERSON")])


@pytest.mark.parametrize(
    "prologue",
    [
        '<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]>',
        '<!DOCTYPE a [<!ENTITY y SYSTEM "{}">]>',
        '<!DOCTYPE a SYSTEM "{}">',
    ],
)
def test_entities_are_neither_expanded_nor_fetched(tmp_path, prologue):
    (other := tmp_path / "other.dtd").write_text('<!ENTITY y "fetched">')
    with pytest.raises(ff.FarfieldError, match="is not expanded"):
        read(tmp_path, "x.xml", prologue.format(other.as_uri()) + "<a><b>&y;</b></a>")


def test_broken_xml_is_reported_with_its_line(tmp_path):
    with pytest.raises(ff.FarfieldError, match=r"x.xml, line 2: .*mismatched tag"):
        read(tmp_path, "x.xml", "<a>\n<b><c>x</b></a>")


def test_inline_tags_need_not_be_xml(tmp_path):
    content = (
        "<0.1.talks@example.org>\nWho: <sentence><speaker>Dr. Marsh </sentence></speaker>"
        "<dmarsh> & co\n<paragraph>At <stime>3:30</stime>, 1 < 2"
    )
    [document] = read(tmp_path, "7.txt", content)
    assert document.text == "<0.1.talks@example.org>\nWho: Dr. Marsh <dmarsh> & co\nAt 3:30, 1 < 2"
    assert marked(document) == [("Dr. Marsh", "speaker"), ("3:30", "stime")]
    assert read(tmp_path, "7.txt", content, labels=False) == [
        ff.Document(document.text, id="7.txt")
    ]


def test_html_in_a_plain_text_stays_text(tmp_path):
    content = "Dana wrote <b>this</b> and <script>that</script>."
    assert read(tmp_path, "x.txt", content)[0].text == content


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<x>a</x>\n<x>b", "line 2: <x> is never closed"),
        ("<x>a</x>\n</x>", "line 2: </x> closes nothing"),
        ("<x>a<y>b</x></y>", "line 1: </x> comes while <y> is open"),
    ],
)
def test_unbalanced_inline_tags_are_reported(tmp_path, content, message):
    with pytest.raises(ff.FarfieldError, match=message):
        read(tmp_path, "x.txt", content)
