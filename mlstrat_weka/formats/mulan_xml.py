"""Mulan's XML file of label names: reading it, finding it beside an ARFF file, and writing it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.data import limits
from mlstrat_weka.data.files import InputFile, plain_name
from mlstrat_weka.errors import InputError


@dataclass(frozen=True)
class LabelFile:
    path: Path
    names: tuple[str, ...]
    parents: dict[str, str]
    content: bytes

    def require_in(self, attributes: Collection[str], arff: InputFile) -> None:
        if absent := [shorten(name) for name in self.names if name not in attributes]:
            raise InputError(
                f"{self.path} names labels that {arff.shown} lacks: {first_few(absent)}"
            )


class _LabelCollector:
    """A parser's target. It builds no tree, and stops at the first thing that is out of place."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self.parents: dict[str, str] = {}
        self.open: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, expected = tag.rpartition("}")[2], "label" if self.open else "labels"
        if tag != expected:
            raise ValueError(f"expected Mulan's <{expected}>, found {shorten(tag)}")
        if len(self.open) > limits.XML_DEPTH:
            raise ValueError(f"labels are nested deeper than the limit, {limits.XML_DEPTH}")
        name = attributes.get("name", "")
        if self.open:
            parent = self.open[-1] if len(self.open) > 1 else None
            if not name:
                raise ValueError("a label has no name")
            # As in Mulan, a label that is repeated in one place counts once.
            if name in self.names and self.parents.get(name) != parent:
                raise ValueError(f"{shorten(name)} is named twice, in different places")
            self.names[name] = None
            if parent:
                self.parents[name] = parent
        self.open.append(name)

    def end(self, tag: str) -> None:
        self.open.pop()


def is_xml_name(path: str | Path) -> bool:
    """Whether it names an XML file, which may be compressed."""
    return plain_name(Path(path)).name.lower().endswith(".xml")


def xml_stem(path: Path) -> str:
    """What an ARFF file's name is compared with."""
    return plain_name(path).stem.casefold()


def read_label_file(path: Path) -> LabelFile:
    content = InputFile.at(path).first_bytes(limits.XML_BYTES + 1)
    if len(content) > limits.XML_BYTES:
        raise InputError(f"{path} is larger than the limit, {limits.XML_BYTES:,} bytes")
    collector = _LabelCollector()
    parser = DefusedXMLParser(target=collector)
    try:
        parser.feed(content)
        parser.close()
    except DefusedXmlException:
        raise InputError(f"{path} declares XML entities, which are never expanded") from None
    except ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}") from None
    except (ValueError, LookupError) as error:
        raise InputError(f"{path}: {error}") from None
    if not collector.names:
        raise InputError(f"{path} names no labels")
    return LabelFile(path, tuple(collector.names), collector.parents, content)


def find_label_file(arff: InputFile, attributes: Collection[str]) -> tuple[LabelFile | None, str]:
    """The XML file of the same name, or else the one in the folder whose labels are all there.

    Without one, the text tells why the nearest in name does not fit.
    """
    stem = arff.plain_name.stem.casefold()
    paths = sorted(filter(is_xml_name, Path(arff.shown).parent.glob("*.[xX][mM][lL]*")))
    namesakes = [path for path in paths if xml_stem(path) == stem]
    fitting, near_miss = [], ""
    for path in namesakes or paths:
        try:
            label_file = read_label_file(path)
            label_file.require_in(attributes, arff)
            fitting.append(label_file)
        except InputError as error:
            if namesakes:
                raise
            if len(paths) == 1 or stem.startswith(xml_stem(path)):
                near_miss = f" ({error})"
    if any(
        (set(f.names), f.parents) != (set(fitting[0].names), fitting[0].parents) for f in fitting
    ):
        raise InputError(
            f"several XML files fit {arff.shown}: {first_few([f.path.name for f in fitting])}. "
            "Choose one with --labels (labels= in Python)"
        )
    return (fitting[0] if fitting else None), near_miss


def label_xml(names: Sequence[str]) -> bytes:
    root = Element("labels", xmlns="http://mulan.sourceforge.net/labels")
    root.extend([Element("label", name=name) for name in names])
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"
