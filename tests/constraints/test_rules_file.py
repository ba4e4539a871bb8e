import pytest

import farfield as ff

EVERY_KIND = """
[[reentry]]
labels = ["a", "b"]
factors = [0.1, 0]
within = "sequence"

[[reentry]]
labels = "b"
fit = true

[[anchor]]
at = [0, 2]
labels = "a"
exclude = true

[[same_value]]
label = "a"
normaliser = "time@1"
theta = 0

[[last_word]]
label = "é"
fit = true

[[distinct_values]]
label = "a"
at_most = 2

[[order]]
first_label = "a"
second_label = "b"
by = "position"

[consistency]
strength = 2

[agreement]
"""


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "my rules.toml").write_bytes(text.encode(encoding))
    return ff.read_rules(path)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_every_kind_is_read_as_its_python_form(tmp_path, encoding, end):
    rules = read(tmp_path, EVERY_KIND.replace("\n", end), encoding)
    *templates, consistency, agreement = rules.constraints
    assert templates == [
        ff.Reentry(["a", "b"], [0.1, 0], within="sequence"),
        ff.Anchor((0, 2), "a", exclude=True),
        ff.SameValue("a", "time@1", theta=0),
        ff.DistinctValues("a", at_most=2),
        ff.Order("a", "b", by="position"),
    ]
    assert (consistency.strength, agreement.name) == (2, "Agreement")
    assert (rules.fit[0].labels, rules.fit[1]) == (("b",), ff.LastWord("é"))
    with pytest.raises(ff.FarfieldError, match="Give this file to train"):
        rules.for_tagging()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rules"),
        ("[[order]\n", "not valid TOML.*line 1"),
        ("[[same-value]]", "Did you mean 'same_value'"),
        (
            '[[last_word]]\nlabel = "a"\n[[last_word]]\nlable = "a"',
            "number 2.*Did you mean 'label'",
        ),
        ("[[last_word]]", "'label' is missing"),
        ("order = 3", "expected a table"),
        ('[[last_word]]\nlabel = "a"\nfit = "yes"', "true or false"),
        ('[[last_word]]\nlabel = "a"\ntheta = "low"', "theta is a factor"),
        ('[[anchor]]\nat = 0\nlabels = "a"\nfit = true', "unknown key 'fit'"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(ff.FarfieldError, match=f"my rules.toml.*{message}"):
        read(tmp_path, text)
