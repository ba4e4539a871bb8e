import unicodedata
from dataclasses import replace

import pytest
from support.announcements import announcements, labelled, seminar_tagger

import farfield as ff
from farfield.constraints.times_and_names import surname, time_of_day


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("3:30 PM", ["15:30"]), ("15:30", ["15:30"]), ("3:30", ["15:30", "03:30"]),
        ("3.30p.m.", ["15:30"]), ("330PM", ["15:30"]), ("10", ["10:00", "22:00"]),
        ("noon", ["12:00"]), ("12:00 Noon", ["12:00"]), ("12 pm", ["12:00"]), ("12 a.m", ["00:00"]),
        ("14h30", ["14:30"]), ("4 at last", ["16:00", "04:00"]), ("25:61", []), ("afternoon", []),
    ],
)  # fmt: skip
def test_times(text, readings):
    assert time_of_day(text) == readings


def test_surnames():
    names = ["Dr. Dana MARSH, Ph.D.", "J. Marsh Jr.", "marsh", "Dr"]
    assert list(map(surname, names)) == ["marsh", "marsh", None, None]


def test_a_time_that_disagrees_is_dropped_and_explained():
    truth = [d for d in announcements(30, seed=1) if len(d.spans) == 5]
    result = ff.evaluate(seminar_tagger(), truth)
    assert result.local.f1 < result.f1 == 100
    number, (change,) = next((n, d.changes) for n, d in enumerate(result.predicted) if d.changes)
    assert (change.rule, change.after) == ("SameValue(stime)", ())
    assert change.evidence == (truth[number].spans[1],)


def test_a_saved_model_keeps_its_fitted_rules(tmp_path):
    seminar_tagger().save(tmp_path / "talks.ff")
    assert ff.load(tmp_path / "talks.ff").constraints[1:] == seminar_tagger().constraints[1:]


def test_fitting_turns_off_a_rule_that_the_data_breaks():
    untrue = ff.DistinctValues("speaker", at_most=0)
    tagger = ff.train(announcements(12), fit=[untrue, ff.Rule(lambda spans: [])], iterations=3)
    assert tagger.constraints[0].theta > untrue.theta
    assert tagger.constraints[1].theta == untrue.theta


def test_the_recipe_leaves_out_rules_on_fields_that_the_data_lacks():
    documents = [labelled("at [stime 3:30]"), labelled("from [stime 4 pm]")]
    tagger = ff.train(documents, "seminars", iterations=3)
    assert [rule.name for rule in tagger.constraints] == ["Agreement", "SameValue(stime)"]
    with pytest.raises(ff.FarfieldError, match="Did you mean 'stime'"):
        ff.train(documents, "seminars", fit=[ff.SameValue("etime")])


def test_odd_texts_are_tagged_like_clean_ones():
    text = next(announcements(1, seed=2)).text.replace("Ask", "Écris à")
    texts = [text, "", " \n", "A", text.replace("\n", "\r\n"), unicodedata.normalize("NFD", text)]
    found = [[s.text for s in d.spans] for d in seminar_tagger().tag_many(texts)]
    assert found[0] == found[4] == found[5] != []
    assert seminar_tagger().tag("").spans == ()


def test_a_record_has_each_value_once():
    document = labelled(
        "[speaker Dr. Marsh], [speaker DANA MARSH], [speaker Dana\n Marsh], [speaker Omar Marsh], "
        "[stime 7:30]-[etime 9] in [location Room 1], [location Hall] or [location room 1]",
        "x",
    )
    assert ff.record(document) == {
        "id": "x",
        "stime": "19:30",
        "etime": "21:00",
        "speaker": ["Dana Marsh", "Omar Marsh"],
        "location": "Room 1",
    }
    assert ff.record(replace(document, spans=()), ["total"]) == {"id": "x", "total": None}


def test_a_record_of_another_task_has_all_of_a_labels_values():
    contract = labelled("[party Norvik], [party Tam Ltd] and [party NORVIK] meet in [town Hull]", 1)
    assert ff.record(contract) == {"id": 1, "party": ["Norvik", "Tam Ltd"], "town": "Hull"}


def test_a_record_of_another_task_has_that_tasks_keys():
    lesson = ff.Document("Ann in Hull", [ff.Span(0, 3, "speaker"), ff.Span(7, 11, "town")])
    tagger = ff.train([lesson])
    assert ff.record(tagger.tag(lesson)) == {"id": None, "speaker": "Ann", "town": "Hull"}
    assert ff.record(tagger.tag("")) == {"id": None, "speaker": None, "town": None}
    assert ff.record(ff.Document("Hull")) == {"id": None}
    place = ff.Document("Hull", [ff.Span(0, 4, "location")])
    assert ff.record(place) == {"id": None, "location": "Hull"}
