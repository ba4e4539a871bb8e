from support.files import marked, read

TEI = """<?xml version="1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>Not a reference</teiHeader><listBibl>
  <bibl><author>Marsh, D.</author> (<date>1999</date>). <title level="m">Tide<lb/>Tables</title>.
    <pubPlace>Zeldam</pubPlace></bibl>
  <bibl>In <title level="m">Harbours</title>, <biblScope type="pp">3-9</biblScope>.</bibl>
  <bibl><title level="a">Silt</title>. <title level="m">Rivers</title>
    <biblScope unit="volume">4</biblScope> <idno type="DOI">10.1/x</idno> <idno>MR7</idno></bibl>
</listBibl></TEI>"""


def test_a_tei_list_is_one_document(tmp_path):
    [document] = read(tmp_path, "a.tei.xml", TEI)
    assert document.text.split("\n") == [
        "Marsh, D. (1999). Tide Tables. Zeldam",
        "In Harbours, 3-9.",
        "Silt. Rivers 4 10.1/x MR7",
    ]
    assert [label for _, label in marked(document)] == [
        *("author", "date", "title", "location"),
        *("booktitle", "pages"),
        *("title", "booktitle", "volume", "doi", "note"),
    ]


def test_anystyle_segments_are_joined_and_renamed(tmp_path):
    sequence = (
        "<sequence>\n <citation-number>1.</citation-number><author>Marsh,\n D.</author>\n"
        " <container-title>In Salt &amp; Silt.</container-title><note/>\n</sequence>"
    )
    documents = read(tmp_path, "core.xml", f"<dataset>{sequence * 2}</dataset>")
    assert [document.text for document in documents] == ["1. Marsh, D. In Salt & Silt."] * 2
    assert [label for _, label in marked(documents[0])] == ["number", "author", "booktitle"]
