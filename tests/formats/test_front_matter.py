"""A Markdown manuscript whose header is a YAML block."""

import pytest

import farfield as ff

TEXT = "# Introduction\n\nHistorians have long assumed that a bridge ends the ferry beside it.\n"
PANDOC = """---
title: "Tolls and tides: Why ferries outlast bridges"
author:
  - Nia Okoro
  - Oda van der Vesk
abstract: |
  Ferries carried most of the traffic across the lower Orvan until its channel was
  dredged. We explain this by the tolls, and show that habit hardly mattered.
keywords: [ferries, river tolls]
---
"""
LINKED = """---
title: 'Tolls and tides: Why ferries outlast bridges'
authors:
  - name: Nia Okoro
    corresponding: true
    affiliation: "1, 2"
  - name: Oda van der Vesk
    affiliation: 2
affiliations:
  - name: Department of History, University of Hull, UK
    index: 1
  - name: Utrecht University, Netherlands
    index: 2
bibliography: paper.bib
...
"""


def written(tmp_path, text):
    (path := tmp_path / "paper.md").write_text(text + TEXT, "utf-8")
    return path


@pytest.mark.parametrize("block", [PANDOC, LINKED, PANDOC.replace("\n", "\r\n")])
def test_the_block_is_the_papers_header(tmp_path, block):
    paper = ff.parse_paper(written(tmp_path, block))
    assert paper["title"] == "Tolls and tides: Why ferries outlast bridges"
    assert [x["family"] for x in paper["authors"]] == ["Okoro", "van der Vesk"]
    if block is LINKED:
        assert [x["affiliations"] for x in paper["authors"]] == [[0, 1], [1]]
    else:
        assert paper["abstract"][0]["text"].endswith("hardly mattered.")
        assert paper["keywords"] == ["ferries", "river tolls"]


@pytest.mark.parametrize("line", ["title: Tolls\nphone: 0482 12", "phone: 0482 12", "a: [0482 12"])
def test_other_keys_and_a_block_that_is_no_yaml_lose_nothing(tmp_path, line):
    [document] = ff.read(written(tmp_path, f"---\n{line}\n---\n"))
    assert "0482 12" in document.text and "Historians" in document.text
