"""The part of an ARFF file that ends with ``@data``."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache

from mlstrat_weka._text import shorten
from mlstrat_weka.data import limits
from mlstrat_weka.data.files import BOM, InputFile
from mlstrat_weka.data.table import Attribute
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.arff.syntax import (
    BLANKS,
    QUOTED,
    ArffSyntaxError,
    holds_tokens,
    tokens_of,
    unquote,
)
from mlstrat_weka.pickling import Stored

KEEL = (
    "this is a file of KEEL, not Weka's ARFF. Export it from KEEL for Weka, or remove its @inputs "
    "and @outputs lines and the ranges after its types, and name it .arff"
)

_KEYWORD = re.compile(r"""[\x00-\x20,]*+([^\x00-\x20,{%'"]*+)[\x00-\x20,]*+(.*)""", re.DOTALL)
# Wider than Weka's rule: published files have unquoted names such as m\'usica.
_NAME = re.compile(rf"({QUOTED})|[^\x00-\x20,{{]+")
_MEKA_OPTION = re.compile(r"[:\s]-[Cc]\s+([+-]?\d{1,9})(?![\d.])")
# MekaRelation.java has the same three rules. A filter appends its class and options, unspaced.
_ATTRIBUTE_FILTER = re.compile(r"weka\.filters\.(?:un)?supervised\.attribute\.(\w+)")
_REMOVED_RANGES = re.compile(r"-R((?:\d{1,9}|last|[-,](?=\d|last))++)(?![\w,])")
_IN_PLACE_FILTERS = frozenset(
    {
        "Center",
        "Discretize",
        "MathExpression",
        "NominalToString",
        "Normalize",
        "NumericCleaner",
        "NumericToBinary",
        "NumericToNominal",
        "NumericTransform",
        "RenameAttribute",
        "ReplaceMissingValues",
        "Standardize",
        "StringToNominal",
    }
)


@dataclass(frozen=True)
class Header(Stored):
    relation: str
    attributes: tuple[Attribute, ...]
    relational: tuple[str, ...]
    """Attributes whose values are bags of rows. They are read as strings."""
    text: str
    n_lines: int

    @property
    def meka_count(self) -> int | None:
        """The ``n`` of MEKA's ``-C n``: the first n attributes are labels, or the last -n."""
        option = _MEKA_OPTION.search(self.relation)
        return int(option[1]) if option else None

    def filter_that_may_move_labels(self) -> str | None:
        """The first of Weka's filters since ``-C n`` that is not known to leave it true."""
        option = _MEKA_OPTION.search(self.relation)
        if option is None:
            return None
        for applied in _ATTRIBUTE_FILTER.finditer(self.relation, option.end()):
            if not _keeps_labels(applied, int(option[1])):
                return applied[1]
        return None


def _keeps_labels(applied: re.Match[str], count: int) -> bool:
    name = applied[1]
    if name in _IN_PLACE_FILTERS:
        return True
    if count < 0:
        return False
    if name == "Remove" and (ranges := _REMOVED_RANGES.match(applied.string, applied.end())):
        return all(int(number) > count for number in re.findall(r"\d{1,9}", ranges[1]))
    return name == "StringToWordVector"  # It puts the words last.


def read_header(file: InputFile) -> Header:
    declarations = _Declarations()
    text: list[str] = []
    length = 0
    with closing(file.lines()) as lines:
        for line in lines:
            text.append(line if text else line.removeprefix(BOM))
            length += len(line)
            try:
                if length > limits.HEADER_CHARACTERS:
                    raise ArffSyntaxError(
                        f"the header is over the limit, {limits.HEADER_CHARACTERS:,} characters"
                    )
                if len(text) > limits.HEADER_LINES:
                    raise ArffSyntaxError(
                        f"the header is over the limit, {limits.HEADER_LINES:,} lines"
                    )
                if holds_tokens(text[-1]) and declarations.add(text[-1]):
                    return declarations.header(text)
            except ArffSyntaxError as error:
                raise file.error(len(text), str(error)) from None
    if not text:
        raise InputError(f"{file.shown} is empty")
    raise file.error(len(text), "the file ends before @data")


class _Declarations:
    def __init__(self) -> None:
        self.relation: str | None = None
        self.attributes: dict[str, Attribute] = {}
        self.relational: list[str] = []
        self.open_bags = 0

    def add(self, line: str) -> bool:
        """Take in one line, and tell whether it ends the header."""
        word, rest = _KEYWORD.findall(line)[0]
        keyword = word.lower()
        if self.relation is None:
            if keyword != "@relation":
                raise ArffSyntaxError(f"expected @relation, found {shorten(line.strip())}")
            quoted = re.match(QUOTED, rest)
            self.relation = unquote(quoted[0]) if quoted else rest.split("%")[0].strip(BLANKS)
        elif keyword == "@attribute":
            self._add_attribute(rest)
        elif keyword == "@end" and self.open_bags:
            self.open_bags -= 1
        elif keyword == "@data" and self.attributes and not self.open_bags:
            if holds_tokens(rest):
                raise ArffSyntaxError("the first row must be on a new line after @data")
            return True
        elif keyword in ("@inputs", "@input", "@outputs", "@output"):
            raise ArffSyntaxError(KEEL)
        else:
            other = " or @end" if self.open_bags else " or @data" if self.attributes else ""
            raise ArffSyntaxError(f"expected @attribute{other}, found {shorten(line.strip())}")
        return False

    def header(self, lines: list[str]) -> Header:
        attributes = tuple(self.attributes.values())
        return Header(
            self.relation or "", attributes, tuple(self.relational), "".join(lines), len(lines)
        )

    def _add_attribute(self, declaration: str) -> None:
        match = _NAME.match(declaration)
        if not match or not holds_tokens(declaration[match.end() :]):
            raise ArffSyntaxError("an attribute needs a name and a type")
        name = unquote(match[0]) if match[1] else match[0]
        kind, *details = tokens_of(declaration[match.end() :])
        is_bag = kind.lower() == "relational"
        if not self.open_bags:
            if name in self.attributes:
                raise ArffSyntaxError(f"a second attribute is named {shorten(name)}")
            if len(self.attributes) == limits.COLUMNS:
                raise ArffSyntaxError(f"more attributes than the limit, {limits.COLUMNS:,}")
            self.attributes[name] = _attribute(name, "string" if is_bag else kind, details)
            if is_bag:
                self.relational.append(name)
        self.open_bags += is_bag


def _attribute(name: str, kind: str, details: list[str]) -> Attribute:
    match kind.lower():
        case "{":
            return Attribute(name, "nominal", _nominal_values(tuple(details)))
        case "numeric" | "real" | "integer":
            return Attribute(name, "numeric")
        case "string":
            return Attribute(name, "string")
        case "date":
            has_format = details and details[0] != "{"
            return Attribute(name, "date", date_format=unquote(details[0]) if has_format else None)
        case "hierarchical" | "key":
            raise ArffSyntaxError(
                f"the type {shorten(kind)} makes this a file of CLUS, not Weka's ARFF. Save it as "
                "CSV, with each row's classes and their ancestors as tags"
            )
    if kind.lower().startswith(("integer[", "real[")):
        raise ArffSyntaxError(KEEL)
    raise ArffSyntaxError(
        f"attribute {shorten(name)} has the unknown type {shorten(kind)}. "
        "A name that holds spaces must be quoted"
    )


@lru_cache(maxsize=8)  # Thousands of attributes then share one ("0", "1").
def _nominal_values(tokens: tuple[str, ...]) -> tuple[str, ...]:
    if "}" not in tokens or "{" in tokens[: tokens.index("}")]:
        raise ArffSyntaxError("the list of values must end with } on the same line")
    values = tuple(map(unquote, tokens[: tokens.index("}")]))
    if len(set(values)) < len(values):
        raise ArffSyntaxError(
            f"the value {shorten(Counter(values).most_common(1)[0][0])} is declared twice"
        )
    return values
