"""ARFF's words, quotes and escapes, as Weka's tokenizer reads them."""

import math
import re

BLANKS = "".join(map(chr, range(33))) + ","
"""To Weka a comma is white space, like every control character."""
QUOTED = r"""'(?:[^'\\\r\n]++|\\.)*+'|"(?:[^"\\\r\n]++|\\.)*+\""""

_TOKEN = re.compile(rf"""[^\x00-\x20,{{}}%'"]++|{QUOTED}|[{{}}]|[%'"].*""")
_CLOSED = re.compile(QUOTED)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_JAVA_NUMBER = re.compile(r"([+-]?[\d.]+(?:[eE][+-]?\d+)?)[dDfF]")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class ArffSyntaxError(Exception):
    """A fault in one line. Whoever knows the file and the line number reports it."""


def holds_tokens(line: str) -> bool:
    """False for a blank line or a comment."""
    return line.lstrip(BLANKS)[:1] not in ("", "%")


def tokens_of(line: str) -> list[str]:
    """The line's tokens, without its comment. Quotes stay on, since ``'?'`` is not ``?``."""
    tokens: list[str] = _TOKEN.findall(line)
    if tokens and tokens[-1][0] == "%":
        tokens.pop()
    elif tokens and tokens[-1][0] in "'\"" and not _CLOSED.fullmatch(tokens[-1]):
        raise ArffSyntaxError(
            f"a quote ({tokens[-1][0]}) is not closed. A value that holds a quote must itself be "
            "quoted, as in 'it\\'s'"
        )
    return tokens


def unquote(token: str) -> str:
    if token[0] in "'\"":
        return _ESCAPE.sub(_unescape, token[1:-1])
    return token


def number(token: str) -> float:
    """NaN for ``?``. Python alone would read ``1_0``, and Java alone ``1.5d``."""
    if token == "?":
        return math.nan
    text = unquote(token)
    if "_" in text or not text.isascii():
        raise ValueError(text)
    try:
        return float(text)
    except ValueError:
        typed = _JAVA_NUMBER.fullmatch(text)
        if typed:
            return float(typed[1])
        raise


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return _CONTROLS.get(code, code)
