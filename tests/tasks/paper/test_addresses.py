import pytest

import farfield as ff

PAGE = """<h1>Tolls and tides in the northern canals</h1>
<p>Lee Tam<sup>1</sup>, Ann Okoro<sup>1</sup> and Tamara Vesk<sup>1</sup></p>
<p><sup>1</sup>University of Hull, Hull, UK</p><p>{%s}@example.org</p>
<h2>Abstract</h2><p>We study the tolls of many years, and find that they follow the tides.</p>
<h2>1 Introduction</h2><p>The canals leak.</p>"""


@pytest.mark.parametrize(
    ("users", "owned"),
    [
        ("tam,okoro,vesk", ["tam", "okoro", "vesk"]),
        ("tamara, l.tam", ["l.tam", None, "tamara"]),
        ("lt41 | aokoro | pv7", ["lt41", "aokoro", "pv7"]),
        ("okoro, lt41, pv7", [None, "okoro", None]),
        ("firstname.lastname", [None, None, None]),
    ],
)
def test_addresses_that_share_a_host_go_to_their_owners(tmp_path, users, owned):
    (path := tmp_path / "paper.html").write_text(PAGE % users)
    found = [author["email"] for author in ff.parse_paper(path)["authors"]]
    assert found == [user and f"{user}@example.org" for user in owned]
