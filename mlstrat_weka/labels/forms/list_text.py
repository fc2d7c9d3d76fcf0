"""Lists that were saved as text: by Python, NumPy, JSON, R, Spark or PostgreSQL."""

import ast
import json
import re
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

from mlstrat_weka.labels.values import Numeral

_QUOTED = r"""[bu]?(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_LIST = re.compile(
    r"(?P<call>array\(|tensor\(|frozenset\()?(?:\[(?P<square>.*)\]|\{(?P<curly>.*)\})"
    r"(?(call)(?:,\s*dtype=[^)]*)?\))|c\((?P<r>.*)\)|\((?P<round>.*,.*|)\)"
    r"|(?:frozen)?set\(\)|(?:character|integer|numeric)\(0\)",
    re.DOTALL,
)
_TOKEN = re.compile(rf"{_QUOTED}(?![^\s,])|[^\s,]+", re.DOTALL)
_IS_QUOTED = re.compile(_QUOTED, re.DOTALL)
_NUMPY_SCALAR = re.compile(rf"np\.\w+\(({_QUOTED}|[^)]*)\)|np\.(True|False)_")
_MAPPING = re.compile(rf"(?:\w+\([^{{]*)?\{{\s*(?:(?:{_QUOTED}|\d+)\s*:|\w+(?:: |=| -> ))")
_BRACES = re.compile(r"(?:\w+\([^{]*)?\{(.*)\}\)?", re.DOTALL)
_SURE_START = re.compile(r"""\[\s*(?:[\[{(]*\s*['"]|[\[{(]+\s*\d)|.*\d,? \.\.\.,? .*\]$""", re.S)
_INTERVAL = re.compile(r"\([^,]+,[^,]+\]|\[[^,]+,[^,]+\)")
_CONSTANTS = {
    **dict.fromkeys(("True", "true", "TRUE"), True),
    **dict.fromkeys(("False", "false", "FALSE"), False),
    **dict.fromkeys(("None", "null", "NULL", "nan", "NaN", "NA", "<NA>")),
}


def is_mapping(text: str) -> bool:
    return _MAPPING.match(text) is not None


def is_interval(text: str) -> bool:
    """Such as ``(0, 5]``, the name that pandas and R give to a bin."""
    return _INTERVAL.fullmatch(text) is not None


def is_range(text: str) -> bool:
    """Such as ``1:3``, which R writes for a list of consecutive ids."""
    return re.fullmatch(r"\d+:\d+", text) is not None


def starts_a_list(text: str) -> bool:
    """Whether it can only be a list, though perhaps one that is nested or cut short."""
    return _SURE_START.match(text) is not None


def literal_items(text: str, keep_digits: bool = False) -> list[Any] | None:
    """The items of a list of numbers or quoted texts, with or without commas. Else None."""
    match = _LIST.fullmatch(text)
    if not match:
        return None
    inner = match[match.lastgroup] if match.lastgroup else ""
    if "np." in inner:
        inner = _NUMPY_SCALAR.sub(r"\1\2", inner)
    has_quotes = "'" in inner or '"' in inner
    if has_quotes:
        tokens = _TOKEN.findall(inner)
    else:
        tokens = inner.replace(",", " ").split()
    try:
        items = list(map(_literal, tokens))
    except ValueError:
        return None
    if keep_digits:
        for place, item in enumerate(items):
            if type(item) in (int, Numeral):
                items[place] = tokens[place]
    return items


def bare_items(text: str, separator: str | None) -> list[str] | None:
    """The items of a list such as ``[cat, sea lion]`` or ``{cat,"sea lion"}``. Else None."""
    inner = text[1:-1]
    if text[:1] + text[-1:] not in ("[]", "{}") or re.search(r"[][{}]|\.\.\.", inner):
        return None
    between = ","
    # Beside commas, spaces belong to the names.
    if separator and separator in inner and not (separator == " " and "," in inner):
        between = re.escape(separator)
    items = re.findall(rf"\s*({_QUOTED}|.+?)\s*(?:{between}|$)", inner, re.DOTALL)
    return [_unquote_if_quoted(item) for item in items]


def pairs_of(text: str, separator: str | None) -> list[tuple[str, Any]] | None:
    """The names and values of ``{'cat': 1}``, ``{cat=1}`` or ``cat:1,dog:0``. Else None."""
    inner = text
    between = ","
    braces = _BRACES.fullmatch(text)
    if braces:
        inner = braces[1]
    elif separator:
        between = re.escape(separator)
    pair = re.compile(
        rf"""\s*({_QUOTED}|(?:(?!{between})[^'"{{}}])+?)\s*(?::|=|->)\s*"""
        rf"({_QUOTED}|[-+.\w?<>]+)\s*(?:{between}|$)"
    )
    inner = _NUMPY_SCALAR.sub(r"\1\2", inner).strip()
    pairs = []
    end = 0
    while end < len(inner):
        found = pair.match(inner, end)
        if not found:
            return None
        name, value = map(_unquote_if_quoted, found.groups())
        pairs.append((name, _CONSTANTS.get(value, value)))
        end = found.end()
    return pairs


@lru_cache(maxsize=2**12)
def _literal(token: str) -> Any:
    if _IS_QUOTED.fullmatch(token):
        return _unquote(token)
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    if not re.fullmatch(r"[-+.\deE]+", token, re.ASCII):
        raise ValueError(token)
    number = float(token)
    if re.fullmatch(r"[-+]?(0|[1-9]\d*)", token):
        return int(token)
    # NumPy writes 1. and 1.e+00. Any other spelling may be that of a code.
    if re.search(r"\.(\d*e[-+]\d+)?$", token):
        return Numeral(number)
    return Numeral(token)


def _unquote_if_quoted(token: str) -> Any:
    if _IS_QUOTED.fullmatch(token):
        return _unquote(token)
    return token


def _unquote(token: str) -> Any:
    if "\\" in token:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
                return parse(token)
    return token.lstrip("bu")[1:-1]
