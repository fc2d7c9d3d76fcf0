"""A strategy for valid ARFF files, in every spelling that the format allows."""

from hypothesis import strategies as st

TEXTS = st.text("ab1 ,'\"\\%{}?\t\néλ@-", max_size=10)
WORDS = st.sampled_from(["a", "b", "1", "-1", "0.5", "NO", "exactly8", "exactly89", "a\\b", "@x"])
NUMBERS = st.one_of(
    st.sampled_from(
        ["0", "-0", "1", "+2", ".5", "5.", "007", "1E3", "2d", "1.5f", "NaN", "-Infinity"]
    ),
    st.floats(allow_nan=False, allow_infinity=False).map(repr),
)
# For each kind of label: its declaration, and its negative and positive value.
LABEL_KINDS = [
    ("{0,1}", "0", "1"),
    ("{1, 0}", "0", "1"),
    ("{ false , true }", "false", "true"),
    ("{yes,no}", "no", "yes"),
    ("numeric", "0", "1.0"),
]
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "%": "\\%", "@": "\\100"}


def spell(text, rng, plain):
    """As a token: bare if it can be and chance allows, and otherwise in either kind of quotes."""
    if (
        text not in ("", "?")
        and not set(text) & set(" ,'\"%{}\t\n")
        and (plain or rng.random() < 0.7)
    ):
        return text
    quote = rng.choice("'\"")
    return quote + "".join(_ESCAPES.get(c, "\\" + c if c == quote else c) for c in text) + quote


@st.composite
def arff_files(draw):
    """The text of a file, and its labels' names. Plain files have nothing that needs quotes."""
    rng, plain = draw(st.randoms(use_true_random=True)), draw(st.booleans())
    texts = WORDS if plain else TEXTS | WORDS
    names = draw(st.lists((TEXTS | WORDS).filter(bool), min_size=2, max_size=14, unique=True))
    labels = set(rng.sample(names, rng.randint(1, len(names) - 1)))
    lines = [f"{rng.choice(['@relation', '@RELATION'])} {spell(draw(TEXTS), rng, plain)}"]
    choices = []
    for name in names:
        kind = "label" if name in labels else rng.choice(["number", "nominal", "string", "date"])
        if kind == "label":
            declared, *values = rng.choice(LABEL_KINDS)
        elif kind == "number":
            declared = rng.choice(["numeric", "REAL", "Integer"])
            values = draw(st.lists(NUMBERS, min_size=1, max_size=4))
        elif kind == "date":
            declared, values = rng.choice(
                [("date", ["2020-01-31T10:00:00"]), ("DATE 'yyyy MM'", ["2020 02", "1969 12"])]
            )
        else:
            values = draw(st.lists(texts, min_size=1, max_size=4, unique=True))
            listed = ",".join(spell(value, rng, plain) for value in values)
            declared = "string" if kind == "string" else f"{{{listed}}}"
        gap = rng.choice([" ", "\t", "  "])
        keyword = rng.choice(["@attribute", "@ATTRIBUTE"])
        lines.append(gap.join([keyword, spell(name, rng, plain), declared]))
        choices.append(values)
    lines.append(rng.choice(["@data", "@DATA "]))
    sparse_share = rng.choice([0, 0.5, 1])
    for _ in range(rng.randint(1, 8)):
        cells = ["?" if rng.random() < 0.1 else spell(rng.choice(v), rng, plain) for v in choices]
        comma = rng.choice([",", ", ", " ,", "\t", " "])
        row = comma.join(cells)
        if rng.random() < sparse_share:
            stored = [f"{index} {cell}" for index, cell in enumerate(cells) if rng.random() < 0.6]
            row = rng.choice(["{%s}", " { %s } "]) % comma.join(stored)
        lines.append(row + ("" if plain else rng.choice(["", "", ",{2.5}", " {0}", " % it's"])))
    for _ in range(rng.randint(0, 3)):
        lines.insert(rng.randint(0, len(lines)), rng.choice(["", " "] + ["% 'a' {b"] * (not plain)))
    newline = rng.choice(["\n", "\r\n"])
    return newline.join(lines) + rng.choice(["", newline]), [n for n in names if n in labels]
