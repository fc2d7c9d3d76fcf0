"""A column to balance gives the same split however its amounts are written."""

from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import mlstrat_weka as ms

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RNG = np.random.default_rng(0)
Y = RNG.random((200, 3)) < 0.4
AMOUNTS = RNG.permutation(np.geomspace(20, 9e6, 200).astype(int)).tolist()
START = datetime(2021, 3, 1)
SECONDS = [timedelta(seconds=400 * int(rank)) for rank in np.argsort(np.argsort(AMOUNTS))]
ONE_DAY = [START + seconds for seconds in SECONDS]
YEARS = [START + 2000 * seconds for seconds in SECONDS]
SWAP = str.maketrans(",.", ".,")


def split_by(column):
    return ms.stratify(Y, 4, balance=column, effort=0.05).assignment.tolist()


@pytest.fixture(scope="module")
def expected():
    assignment = split_by(AMOUNTS)
    assert (pd.crosstab(pd.qcut(AMOUNTS, 10), np.array(assignment)) == 5).all(axis=None)
    return assignment


NUMBERS = {
    "thousands": lambda n: f"{n:,}",
    "thousands and decimals": lambda n: f"{n / 100:,.2f}",
    "German": lambda n: f"{n / 100:,.2f}".translate(SWAP),
    "German thousands": lambda n: f"{n:,}".translate(SWAP),
    "decimal comma": lambda n: str(n / 1000).translate(SWAP),
    "either mark": lambda n: f"{n / 100:.2f}".replace(".", ".,"[n % 2]),
    "French": lambda n: f"{n:,}".replace(",", "\u202f") + ",5 €",
    "Swiss": lambda n: f"{n:,}".replace(",", "'"),
    "Indian": lambda n: f"₹{n // 10**5},{n // 1000 % 100:02},{n % 1000:03}".lstrip("₹0,"),
    "dollars": lambda n: f" ${n - 5000:,} ",
    "losses": lambda n: f"${n - 5000:,}" if n > 5000 else f"(${5000 - n:,})",
    "minus sign": lambda n: str(n - 5000).replace("-", "−"),
    "percent": lambda n: f"{n / 1e5}%",
    "exponent": lambda n: f"{n:E}".translate(SWAP),
    "decimal": Decimal,
}


@pytest.mark.parametrize("form", NUMBERS)
def test_numbers_as_people_write_them(form, expected):
    assert split_by([NUMBERS[form](amount) for amount in AMOUNTS]) == expected


TIMES = {
    "datetime": ONE_DAY,
    "date": [moment.date() for moment in YEARS],
    "time": [moment.time() for moment in ONE_DAY],
    "timedelta": SECONDS,
    "NumPy": np.array(ONE_DAY, "datetime64[s]"),
    "NumPy's scalars": list(np.array(ONE_DAY, "datetime64[ns]")),
    "pandas": pd.Series(ONE_DAY),
    "pandas with a zone": pd.Series(ONE_DAY).dt.tz_localize("Asia/Tokyo"),
    "pandas' durations": pd.Series(SECONDS),
    "pandas' periods": pd.Series(ONE_DAY).dt.to_period("s"),
    "polars": pl.DataFrame({"when": ONE_DAY}),
    "Arrow": pa.table({"when": ONE_DAY}),
    "offsets": [
        moment.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=row % 9))).isoformat()
        for row, moment in enumerate(ONE_DAY)
    ],
    "durations as text": [str(40 * seconds) for seconds in SECONDS],
    **{form: [f"{moment:{form}}" for moment in ONE_DAY] for form in ("%H:%M", "%I:%M %p", "%c")},
    **{
        form: [f"{moment:{form}}" for moment in YEARS]
        for form in (
            *("%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y-%m-%dT%H:%M:%S.%fZ", "%d.%m.%Y", "%d/%m/%y %H:%M"),
            *("%m/%d/%Y %I:%M %p", "%d-%b-%Y", "%B %d, %Y", "%a, %d %b %Y %H:%M:%S GMT"),
        )
    },
}


@pytest.mark.parametrize("form", TIMES)
def test_dates_and_times(form, expected):
    assert split_by(TIMES[form]) == expected


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_timestamps_in_files_with_a_gap(suffix, tmp_path, mlstrat):
    frame = pd.DataFrame(Y.astype(int), columns=list("abc")).assign(when=[None, *ONE_DAY[1:]])
    path = tmp_path / f"data.{suffix}"
    if suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True, date_format="iso")
    else:
        getattr(frame, f"to_{suffix}")(path, index=False)
    flags = "--labels=a:c", "--balance=when", "--folds=4", "--effort=0.05", "--out", tmp_path / "o"
    assert "when (11 ranges)" in mlstrat("split", path, *flags)[1]
    parts = pd.read_csv(tmp_path / "o" / "assignment.csv")["part"]
    assert parts.tolist() == split_by([None, *AMOUNTS[1:]])


@pytest.mark.parametrize(
    ("texts", "meant", "doubt"),
    [
        ([f"{n // 10:,}" for n in AMOUNTS], [n // 10 for n in AMOUNTS], "with a decimal comma"),
        (
            [f"{n % 12 + 1}/{n % 11 + 1}/2020" for n in AMOUNTS],
            [n % 12 * 31 + n % 11 for n in AMOUNTS],
            "month first.* could be read with the day first",
        ),
    ],
)
def test_a_column_with_two_readings_takes_the_likelier_and_says_so(texts, meant, doubt):
    with pytest.warns(ms.InputWarning, match=doubt):
        assert split_by(texts) == split_by(meant)


def test_two_readings_with_one_order_raise_no_doubt():
    amounts = [1000 + amount // 10 for amount in AMOUNTS]
    assert split_by([f"{amount:,}" for amount in amounts]) == split_by(amounts)


@pytest.mark.parametrize("form", ["{} kg", "{}-99", "1.{}.0", "${}|€{}"])
def test_amounts_that_are_not_understood_are_categories_with_a_warning(form):
    forms = form.split("|")
    texts = [forms[row % len(forms)].format(row % 20) for row in range(200)]
    with pytest.warns(ms.InputWarning, match="20 categories and not as numbers"):
        assert split_by(texts) == split_by(pd.Categorical(texts))


@pytest.mark.parametrize("form", ["{:%B}", "site {:%m}", "Room 20{:%m}", "T{:%m}"])
def test_names_stay_categories(form):
    texts = [form.format(moment) for moment in YEARS]
    assert split_by(texts) == split_by(pd.Categorical(texts))
