import random
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest

import farfield as ff
from farfield.tasks.references.library import blocking, grouping
from farfield.tasks.references.library.clustering import SURE, clusters
from farfield.tasks.references.library.features import features
from farfield.tasks.references.library.grouping import distinct_profiles

CASES = Path(__file__).with_name("cases")
ARTICLE = {
    "type": "article-journal",
    "author": [{"family": "Tám", "given": "R."}, {"family": "Okoro", "given": "N."}],
    "issued": {"date-parts": [[2004]]},
    "title": "Silt in the locks of the north",
    "container-title": "Journal of Harbour Engineering",
    "volume": "9",
    "page": "20-31",
}
BOOK = {k: ARTICLE[k] for k in ("author", "issued", "title")} | {
    "type": "book",
    "publisher": "Aire",
}


def changed(item, changes):
    return {variable: value for variable, value in (item | changes).items() if value is not None}


def listed(names):
    return [item for name in names for item in ff.parse_references(CASES / f"{name}.txt")]


def partition(labels, names):
    return {frozenset(n for n, x in zip(names, labels, strict=True) if x == y) for y in labels}


def test_a_main_title_with_a_doi_finds_its_full_citations():
    cited = [
        "Tam, R. et al. (2009) Silt and the locks of the north I. doi:10.5555/a",
        "Tam R, Bell J, Vesk A. Silt and the locks of the north. I. Field observations. "
        "J Harb Eng. 2009;41(3):211-24.",
        "TAM, R.; BELL, J.; VESK, A. Silt and the locks of the north: part 1, field observations. "
        "Journal of Harbour Engineering, v. 41, p. 211-224, 2009.",
        "R. Tam et al., J. Harb. Eng. 41, 211 (2009).",
        "Tam R, Bell J, Vesk A. Silt and the locks of the north. II. A model. "
        "J Harb Eng. 2009;41(3):225-39.",
    ]
    assert ff.group_references(ff.parse_references(cited)) == [0, 0, 0, 0, 1]


def test_look_alikes_stay_apart_and_repeats_are_joined():
    assert ff.group_references(listed("ab")) == [*range(16), 7, 16]
    assert ff.group_references(listed("cd")) == [0, 1, 2, 3] * 2


@pytest.mark.parametrize(
    ("changes", "works"),
    [
        ({"title": "SILT IN THE LOCKS OF THE NORTH.", "container-title": "J Harb Eng"}, 1),
        ({"title": "Slit in the lock s of the north", "author": [{"family": "Tamm"}]}, 1),
        ({"title": None, "page": "20", "author": [{"family": "Tam"}]}, 1),
        ({"page": "27", "custom": {"notes": ["3"]}}, 1),
        ({"issued": None, "volume": None, "page": None}, 1),
        ({"issued": {"date-parts": [[2005]]}}, 1),
        ({"issued": {"date-parts": [[2005]]}, "volume": "10", "page": "1-9"}, 2),
        ({"title": "Salt in the locks of the south", "page": "32-44"}, 2),
        ({"title": "Erratum: Silt in the locks of the north", "page": "212"}, 2),
        ({"title": "Silt in the locks of the north II", "page": "32-44"}, 2),
        ({"author": [{"family": "Bell"}], "title": "Tolls", "container-title": "Canals"}, 2),
    ],
)
def test_which_citations_are_of_one_work(changes, works):
    assert ff.group_references([ARTICLE, changed(ARTICLE, changes)]) == [0, works - 1]


def test_an_identifier_joins_but_not_the_chapters_of_its_book():
    doi = {"DOI": "10.5555/A"}
    bare = {"type": "document", "DOI": "https://doi.org/10.5555/a"}
    assert ff.group_references([ARTICLE | doi, bare]) == [0, 0]
    other = ARTICLE | doi | {"title": "Tolls and their keepers", "page": "32-50"}
    assert ff.group_references([ARTICLE | doi, other]) == [0, 1]


def test_other_scripts_and_an_editors_own_chapter():
    strings = [
        "王伟, 李娜. 黄河下游泥沙淤积规律研究[J]. 水利学报, 2018, 49(3): 1-9.",
        "王伟,李娜.黄河下游泥沙淤积规律研究.水利学报,2018(3).",
        "王伟, 张强. 长江中游水稻产量变化分析[J]. 作物学报, 2018, 44(3): 1-9.",
        "Иванов И.И. Соляные дороги Севера. М.: Наука, 1998. 320 с.",
        "ИВАНОВ И. Соляные дороги севера. Москва, 1998.",
        "Vesk, O. (Hrsg.) (2001): Die Wende der Hafenpolitik. Opladen: Leske.",
        "Vesk, O. (2001): Einleitung: Hafenpolitik. In: Vesk, O. (Hrsg.): Die Wende der "
        "Hafenpolitik. Opladen: Leske, S. 1-14.",
    ]
    assert ff.group_references(ff.parse_references(strings)) == [0, 0, 1, 2, 2, 3, 4]


@pytest.mark.parametrize(
    ("work", "one", "other"),
    [
        (ARTICLE, {"DOI": "10.5555/a"}, {"DOI": "10.5555/b"}),
        (ARTICLE, {"PMID": "1234"}, {"PMID": 1235}),
        (ARTICLE, *({"archive": "arXiv", "number": n} for n in ("1901.01234", "1907.09999v2"))),
        (ARTICLE, *({"title": f"{ARTICLE['title']}, part {n}"} for n in ("I", "two"))),
        (ARTICLE, *({"title": f"{ARTICLE['title']}. Part {n}"} for n in "AB")),
        (BOOK, {"volume": "I"}, {"volume": "2"}),
        (BOOK, {"edition": "second"}, {"edition": 3}),
        (BOOK, {"type": "report", "number": "51"}, {"type": "report", "number": "52"}),
        (BOOK, {"URL": "https://example.org/a"}, {"URL": "https://example.org/b"}),
    ],
)
def test_no_third_citation_joins_two_that_conflict(work, one, other):
    for items in permutations([work | one, work | other, work]):
        works = ff.group_references(items)
        assert works[items.index(work | one)] != works[items.index(work | other)]


def test_a_citation_that_fits_two_rivals_stays_apart_unless_one_is_far_more_cited():
    one, other = (ARTICLE | {"DOI": f"10.5555/{name}"} for name in "ab")
    assert ff.group_references([one, other, ARTICLE]) == [0, 1, 2]
    assert ff.group_references([one, other, ARTICLE, *[one] * 4]) == [0, 1, 0, 0, 0, 0, 0]


def test_what_names_no_work_is_never_joined():
    assert ff.group_references(ff.parse_references(["", "", "Ibid.", "Ibid."])) == [0, 1, 2, 3]
    assert ff.group_references(iter([])) == []
    with pytest.raises(ff.FarfieldError, match="item 2"):
        ff.group_references([ARTICLE, "a string"])


def test_order_does_not_matter():
    items = listed("abcd") + [changed(ARTICLE, {name: None}) for name in list(ARTICLE)[1:]]
    places = list(range(len(items)))
    expected = partition(ff.group_references(items), places)
    for seed in range(5):
        random.Random(seed).shuffle(places)
        assert partition(ff.group_references(items[n] for n in places), places) == expected
    for one, other in combinations(distinct_profiles(items)[0], 2):
        np.testing.assert_allclose(features(one, other), features(other, one))


@pytest.mark.extras
def test_other_processes_give_the_same_works(monkeypatch):
    items = listed("abcd")
    expected = ff.group_references(items)
    monkeypatch.setattr("farfield.runtime.executor.thread_count", lambda: 2)
    monkeypatch.setattr(grouping, "_WORTH_PROCESSES", 0)
    monkeypatch.setattr(grouping, "_PAIRS_AT_ONCE", 3)
    assert ff.group_references(items) == expected


def test_a_common_name_and_title_make_only_linearly_many_pairs(monkeypatch):
    monkeypatch.setattr(blocking, "_PAIRS_A_KEY", 0)
    wang = ARTICLE | {"author": [{"family": "Wang"}], "title": "Editorial"}
    profiles, _ = distinct_profiles(wang | {"page": str(n)} for n in range(1000))
    assert 1000 < len(blocking.candidates(profiles)[0]) < 20_000


def average_link(chances, kinds):
    """Cubic, and for marks that all have or lack one value of one kind."""
    groups = [{node} for node in range(len(kinds))]
    while True:
        means = [
            (np.mean([chances[a, b] ** 2 for a in one for b in other]) ** 0.5, one, other)
            for one, other in combinations(groups, 2)
            if len({kinds[node] for node in one | other}) == 1
        ]
        mean, one, other = max(means, default=(0, 0, 0), key=lambda each: each[0])
        if mean <= SURE:
            return set(map(frozenset, groups))
        groups = [one | other, *(group for group in groups if group not in (one, other))]


@pytest.mark.parametrize("seed", range(20))
def test_the_clustering_is_average_link(seed):
    rng = np.random.default_rng(seed)
    chances = np.triu(rng.random((9, 9)) ** 1.2, 1).astype(np.float32)
    kinds, (first, second) = rng.choice(["1", "2"], 9, p=[0.8, 0.2]), np.triu_indices(9, 1)
    marks = [(("volume", (kind,)),) for kind in kinds]
    labels = clusters(first, second, chances[first, second], marks, [1] * 9)
    assert partition(labels.tolist(), range(9)) == average_link(chances + chances.T, kinds)


def test_works_that_share_only_a_phrase_of_their_titles_are_not_compared():
    def pairs(*works):
        items = (
            {
                "type": "article-journal",
                "title": f"A randomised controlled trial of {subject}",
                "author": [{"family": family, "given": "A."}],
                "issued": {"date-parts": [[year]]},
            }
            for subject, family, year in works
        )
        return len(blocking.candidates(distinct_profiles(items)[0])[0])

    first = "aspirin in stroke", "Okoro", 2004
    assert pairs(first, ("exercise for the knee", "Marsh", 2011)) == 0
    assert pairs(first, ("exercise for the knee", "Okoro", 2011)) == 1
    assert pairs(first, ("aspirin", "Okorro", 2004)) == 1
    assert pairs(first, ("aspirin in strokes", "Okorro", 2005)) == 1


UNPLACED = changed(ARTICLE, {"page": None})
CHAPTER = BOOK | {"type": "chapter", "title": "Preface", "container-title": "Northern Harbours"}


@pytest.mark.parametrize(
    ("work", "one", "other", "works"),
    [
        (UNPLACED, {}, {"title": f"Corrigendum: {ARTICLE['title']}"}, 2),
        (UNPLACED, {}, {"title": f"{ARTICLE['title']} (Erratum)"}, 2),
        (UNPLACED, *({"title": f"Correction of {x} in the locks"} for x in ("silt", "slit")), 1),
        (ARTICLE | {"title": "Editorial"}, {"issue": "1"}, {"issue": "3", "page": "200"}, 2),
        (ARTICLE, {"issue": "1"}, {"issue": "3"}, 1),
        (CHAPTER, {}, {"container-title": "Salt and People"}, 2),
        (CHAPTER, {}, {"container-title": "North. Harb."}, 1),
        (BOOK, *({"title": f"Hepatitis {x} among ferrymen"} for x in "BE"), 2),
        (BOOK, *({"title": f"Silt in the {x} locks"} for x in ("eastern", "western")), 2),
        (BOOK, *({"title": f"黄河{x}游泥沙淤积规律研究"} for x in "上下"), 2),
        (BOOK, *({"title": f"Silt {x} the northern locks"} for x in ("in", "at")), 1),
        (BOOK, *({"title": f"{x} silt in the locks"} for x in ("Modeling", "Modelling")), 1),
        (BOOK | {"type": "legislation"}, {"jurisdiction": "DE"}, {"jurisdiction": "NL"}, 2),
    ],
)
def test_one_telling_difference_outweighs_all_likeness(work, one, other, works):
    assert ff.group_references([work | one, work | other]) == [0, works - 1]


@pytest.mark.parametrize(
    ("one", "other", "works"),
    [
        ("Austria", "Australia", 2),
        ("Ireland", "Iceland", 2),
        ("New Zealand", "Norway", 2),
        ("Sudan", "South Sudan", 2),
        ("linear tides", "non-linear tides", 2),
        ("symptomatic rot", "asymptomatic rot", 2),
        ("internal trade", "international trade", 2),
        ("harbour organisation", "harbor organization", 1),
        ("a field trial", "a field trail", 1),
        ("backwaters", "back waters", 1),
        ("Australia", "Austrlia", 1),
        ("Tam's locks", "Tam locks", 1),
        ("tidal analyses", "tidal analysis", 1),
        ("long tidal rivers", "long rivers", 1),
    ],
)
def test_another_word_is_another_work_and_another_spelling_is_not(one, other, works):
    items = [BOOK | {"title": f"Surveys of silt and tolls: {x} in 2004"} for x in (one, other)]
    assert ff.group_references(items) == [0, works - 1]


@pytest.mark.parametrize(
    ("printed", "volumes"),
    [
        ("Иванов И. И. Соляные дороги Севера{} М.: Наука, 1998.", (". Т. 1.", ". Т. 2.", ".")),
        ("Vesk, O. (1979). Les routes du sel{}. Paris: Colin.", (", t. I", ", t. II", "")),
        ("Vesk, O. (1988). Aufsätze zur Hafenpolitik.{} Bonn: Aire.", (" 1. Bd.", " 2. Bd.", "")),
        ("Tam, L. (2011). A History of Canals.{} Leeds: Aire Press.", (" Vol. A.", " Vol. B.", "")),
    ],
)
def test_a_books_volumes_stay_apart_however_they_are_printed(printed, volumes):
    works = ff.group_references(ff.parse_references(list(map(printed.format, volumes))))
    assert works[0] != works[1]
