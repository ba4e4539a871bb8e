import pytest

from farfield.tasks.resume.dates import Period, periods, read_period


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("Jan 2019 – Mar 2021", "2019-01", "2021-03"),
        ("Sept. 2019-present", "2019-09", None),
        ("March 2016\nto\nCurrent", "2016-03", None),
        ("06/2010 to 8/2010", "2010-06", "2010-08"),
        ("2019-2021", "2019", "2021"),
        ("2018–19", "2018", "2019"),
        ("1999/00", "1999", "2000"),
        ("2020-08 – now", "2020-08", None),
        ("2017-01-15 - 2020-06-30", "2017-01-15", "2020-06-30"),
        ("03.2015 - 11.2016", "2015-03", "2016-11"),
        ("05/98 - 07/04", "1998-05", "2004-07"),
        ("Jun '15 – Aug '16", "2015-06", "2016-08"),
        ("Jun-15 to Aug-16", "2015-06", "2016-08"),
        ("May – August 2022", "2022-05", "2022-08"),
        ("Nov – Feb 2021", "2020-11", "2021-02"),
        ("Since 2020", "2020", None),
        ("2020 –", "2020", None),
        ("Jan 2019\tPresent", "2019-01", None),
        ("Jan 2019\tMay 2020", "2019-01", "2020-05"),
        ("Summer 2021", "2021", "2021"),
        ("Q3 2019 - Q1 2020", "2019", "2020"),
        ("3rd March 2014 until June 5, 2015", "2014-03-03", "2015-06-05"),
        ("25/12/2019 - 12/25/2020", "2019-12-25", "2020-12-25"),
        ("15/01/2012 - 03/04/2014", "2012-01-15", "2014-04-03"),
        ("03/04/2012 - 01/15/2014", "2012-03-04", "2014-01-15"),
        ("01.02.2024", "2024-02-01", "2024-02-01"),
        ("01/02/2024", "2024", "2024"),
        ("February 30, 2020", "2020", "2020"),
        ("März 2019 bis Dez. 2020", "2019-03", "2020-12"),
        ("seit Oktober 2021", "2021-10", None),
        ("févr. 2018 – aujourd’hui", "2018-02", None),
        ("juin 2016 à août 2017", "2016-06", "2017-08"),
        ("enero de 2020 - la actualidad", "2020-01", None),
        ("abr. 2015 – dic. 2016", "2015-04", "2016-12"),
        ("lately", None, None),
    ],
)
def test_a_period_is_as_precise_as_its_text(text, start, end):
    assert read_period(text) == Period(start, end)


@pytest.mark.parametrize("text", ["$2000 saved", "ISO 9001", "24/7 cover", "12015 units", "may go"])
def test_other_numbers_are_no_dates(text):
    assert periods(text) == []
