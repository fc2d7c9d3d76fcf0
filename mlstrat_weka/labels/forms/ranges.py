"""A column of numbers, dates or times, as people write them, cut into ranges of equal size."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.errors import InputWarning, warn
from mlstrat_weka.labels.missing import is_missing

MOST_BINS = 10
_UNIT = "[%$¢£¥₹₩₽₺₪₫€]"
_DURATION = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")
_MOMENT = re.compile(
    r"\d:\d\d|^\d{4}[-/.]\d\d?\b|^\d{8}T|^\d\d?[-/]\d{4}$|\d-[a-z]{3}-\d|[a-z]{3}.*\b\d{4}$", re.I
)


def ranges_of(subject: str, values: list[Any]) -> tuple[NDArray[np.intp], list[str], str] | None:
    """Each row's range, the ranges' names and their kind, or None for a column of categories."""
    known = [value for value in dict.fromkeys(values) if not is_missing(value)]
    readings = []
    for form, number_of in _readings(known):
        numbers = np.array([number_of.get(value, np.nan) for value in values], float)
        readings.append((form, _ranges(numbers)))
    if not readings:
        _question_categories(subject, known, len(values))
        return None
    form, (codes, classes, kind) = readings[0]
    for other_form, (other_codes, _, _) in readings[1:]:
        # A doubt matters only if it moves a row to another range.
        if len(np.unique(codes * (MOST_BINS + 1) + other_codes)) > len(classes):
            warn(
                f"{subject} is read with {form}, but could be read with {other_form}. If that is "
                "meant, give plain numbers such as 1234.5, or dates such as 2024-12-31 23:59",
                InputWarning,
            )
            break
    return codes, classes, kind


def _question_categories(subject: str, known: list[Any], n_rows: int) -> None:
    """Warn of categories that look like amounts, or are too many to balance."""
    n_amounts = sum(bool(re.match(r"\W*\d", str(value))) for value in known)
    if len(known) > MOST_BINS and (2 * n_amounts > len(known) or 2 * len(known) > n_rows):
        odd = (value for value in known if not any(_readings([value])))
        example = next(odd, None)
        if example is None:
            cause = "its values differ in form"
        else:
            cause = f"it holds {example!r}"
        warn(
            f"{subject} is read as {len(known)} categories and not as numbers, because {cause}",
            InputWarning,
        )


def _readings(known: list[Any]) -> Iterator[tuple[str, dict[Any, float]]]:
    """Each way to read all the values as numbers, the likeliest first."""
    try:
        plain = {value: _amount(value) for value in known if not isinstance(value, str)}
    except (TypeError, ValueError):
        return
    texts = {
        value: normalize("NFKC", value).strip().replace("−", "-")
        for value in known
        if isinstance(value, str)
    }
    if len({unit for text in texts.values() for unit in re.findall(_UNIT, text)}) > 1:
        return
    for forms in _FORMS:
        found: list[dict[Any, float]] = []
        for form, read in forms.items():
            with suppress(ValueError, OverflowError):
                numbers = {value: read(text) for value, text in texts.items()}
                if numbers not in found:
                    found.append(numbers)
                    yield form, plain | numbers
        if found:
            return


def _amount(value: Any) -> float:
    """Of a number, or in seconds of a date, a time or a duration."""
    if isinstance(value, np.datetime64):
        value = value - np.datetime64(0, "s")
    if isinstance(value, np.timedelta64):
        return float(value / np.timedelta64(1, "s"))
    if isinstance(value, timedelta):
        return value.total_seconds()
    value = getattr(value, "start_time", value)  # A period of pandas.
    if isinstance(value, time):
        value = datetime.combine(date(1970, 1, 1), value)
    if isinstance(value, datetime):
        if not value.tzinfo:  # The machine's time zone must not change a split.
            value = value.replace(tzinfo=UTC)
        return float(value.timestamp())
    if isinstance(value, date):
        return _amount(datetime.combine(value, time()))
    return float(value)


def _number(text: str, point: str, comma: str) -> float:
    """``point`` is the decimal mark. ``comma``, a space or an apostrophe may set off thousands."""
    if "," not in text and point == ".":
        with suppress(ValueError):
            return float(text)
    text = re.sub(rf"\s*{_UNIT}\s*", "", text)
    if text.startswith("(") and text.endswith(")"):  # As accountants write a loss.
        text = f"-{text[1:-1]}"
    whole, _, fraction = text.partition(point)
    # In India, the groups before the last have two digits.
    if re.fullmatch(rf"[+-]?[1-9]\d{{0,2}}(?:[{comma} '\u2019]\d{{3}}|,\d\d(?=,))+", whole):
        whole = re.sub(r"[^\d+-]", "", whole)
    elif comma in whole:
        raise ValueError(text)
    if fraction:
        return float(f"{whole}.{fraction}")
    return float(whole)


def _duration(text: str, unit: int) -> float:
    """A time of day too. ``unit`` is the seconds in the last field, where there are only two."""
    match = _DURATION.fullmatch(text)
    if not match:
        raise ValueError(text)
    days, first, second, third = (float(field or 0) for field in match.groups())
    if match[4]:  # Hours, minutes and seconds.
        unit = 60
    return days * 86400 + (first * 60 + second) * unit + third


def _moment(text: str, is_day_first: bool, first_year: int) -> float:
    match = _YEAR_LAST.match(text)
    if match:
        if is_day_first:
            day, month = match[1], match[2]
        else:
            month, day = match[1], match[2]
        year = int(match[3])
        if len(match[3]) == 2:
            year = (year - first_year) % 100 + first_year
        if int(month) > 12:
            raise ValueError(text)
        text = f"{year:04}-{month:0>2}-{day:0>2}{text[match.end() :]}"
    elif not _MOMENT.search(text):  # Parsers would also find a date in "May" and in "10-20".
        raise ValueError(text)
    with suppress(ValueError):
        return _amount(datetime.fromisoformat(text))
    import pandas

    return _amount(pandas.Timestamp(re.sub(r"^(?=\d+:)", "1970-01-01 ", text)))


_FORMS: list[dict[str, Callable[[str], float]]] = [
    {
        "a decimal point and commas between thousands": partial(_number, point=".", comma=","),
        "a decimal comma and points between thousands": partial(_number, point=",", comma="."),
    },
    {"either decimal mark": lambda text: float(text.replace(",", "."))},
    {
        "hours and minutes": partial(_duration, unit=60),
        "minutes and seconds": partial(_duration, unit=1),
    },
    {
        f"the {first} first and two-digit years from {year}": partial(
            _moment, is_day_first=first == "day", first_year=year
        )
        for first in ("month", "day")
        for year in (1930, 1969)  # As in spreadsheets, and as in POSIX.
    },
]
"""Ways to write an amount. Only the first set of rivals that fits a column counts."""


def _ranges(numbers: NDArray[np.float64]) -> tuple[NDArray[np.intp], list[str], str]:
    """Each row's class and the classes' names. Few distinct numbers are each a class."""
    is_known = ~np.isnan(numbers)
    known = np.sort(numbers[is_known])
    tops = np.unique(known)
    kind = "values"
    if len(tops) > MOST_BINS:
        places = np.arange(1, MOST_BINS + 1) * (len(known) - 1) // MOST_BINS
        tops = np.unique(known[places])
        kind = "ranges"
    bottoms = known[np.append(0, known.searchsorted(tops, "right"))[:-1]]
    names = []
    for bottom, top in zip(bottoms, tops, strict=True):
        if bottom == top:
            names.append(f"{top:g}")
        else:
            names.append(f"{bottom:g} to {top:g}")
    # NaN sorts after every number, so it gets the class after the last.
    if not is_known.all():
        names.append("(missing)")
    return tops.searchsorted(numbers), names, kind
