import pytest

from likelier.common.dates import MAX_DATE_LENGTH, iso, parse_date


@pytest.mark.parametrize(
    "text",
    [
        "2024-07-01T10:00:00Z",
        "2024-07-01T12:00:00.999+02:00",
        "2024-07-01T12:00:00+0200",
        "2024-07-01 10:00",
        "2024-07-01 12:00:00 CEST",
        "2024-07-01 10:00:00 UTC",
        "2024/07/01 10:00",
        "Mon, 01 Jul 2024 10:00:00 GMT",
        "Mon, 01 Jul 2024 12:00:00 CEST",
        "Mon, 1 jul 2024 06:00 edt",
        "Mon, 01 Jul 2024 17:00:00 GMT+7",
        "Mon, 01 Jul 2024 15:30:00 UTC+05:30",
        "Mon, 01 Jul 2024 09:30:00 -0030",
        "Mon, 01 Jul 24 10:00:00 +0000",
        "Mo, 01 Jul 2024 12:00:00 +02:00",
        "Mon Jul 01 2024 12:00:00 GMT+0200 (Central European Summer Time)",
        "July 1, 2024 at 10:00AM",
        "1.7.2024 12:00 MESZ",
        "Montag, 1. Juli 2024 um 12:00 Uhr MESZ",
        "lun., 01 juil. 2024 12:00:00 +0200",
        "1 de julio de 2024 10:00",
        "2024年7月1日 10:00",
        "2024-07-01 12:00:00 +0200 CEST",
        "\n  1719828000\n",
        "1719828000.25",
        "1719828000000",
        "1719828000000000",
    ],
)
def test_spellings_of_one_instant(text):
    assert iso(parse_date(text)) == "2024-07-01T10:00:00Z"


@pytest.mark.parametrize(
    "text",
    [
        *("", "soon", "0", "2024", "July 2024", "2024-07", "July 1", "10:00", "Monday", "July 2024, Monday"),
        *("2024-02-30", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59-12:00", "Mon, 01 Jul 2024 10:00:00 +9900"),
        *("1 jui 2024", "1 marraskuuta 2024"),
        *("9" * 30, "1e999", "2024-07-01" + "!" * MAX_DATE_LENGTH),
    ],
)
def test_unreadable_and_partial_dates(text):
    assert parse_date(text) is None


def test_iso():
    assert [iso(None), iso(0), iso(-86400)] == [None, "1970-01-01T00:00:00Z", "1969-12-31T00:00:00Z"]
