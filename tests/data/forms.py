"""One lexicon, and the many ways in which people write it down."""

import json
from itertools import accumulate

from spacy_morphseg.data.lexicon import read_entries

ANALYSES = (
    "teach er s, un kind ness, cat, re pay ment s, hope less, walk ed, naïve ly, dis agree ment, dog s, "
    "fear less ly, over cook ed, un lock able"
)
LEXICON = {"".join(text.split()): tuple(text.split()) for text in ANALYSES.split(", ")}


def labels(morphs):
    starts = set(accumulate(map(len, morphs)))
    return "".join("B" if at in starts else "L" for at in range(len("".join(morphs))))


def lines(template, separator=" ", head=""):
    """A form whose rows fill in `template`."""

    def write(lexicon):
        return head + "".join(
            template.format(
                word=word,
                morphs=separator.join(morphs),
                labels=labels(morphs),
                number=number,
                count=number * 37 % 101,
                gloss="-".join([morphs[0], *["PL"] * (len(morphs) - 1)]),
                list=list(morphs),
                json=json.dumps(morphs),
            )
            + "\n"
            for number, (word, morphs) in enumerate(lexicon.items(), 1)
        )

    return write


MARKS = ("-", "+", " + ", "/", "|", "·", "=", " @@", "@@ ", " - ")

FORMS = {
    "tab": lines("{word}\t{morphs}"),
    "comma": lines("{word},{morphs}"),
    "semicolon": lines("{word};{morphs}"),
    "bar": lines("{word}|{morphs}"),
    "quoted": lines('"{word}","{morphs}"'),
    "padded": lines("  {word} \t {morphs}  "),
    "padded quotes": lines(' "{word}" ; "{morphs}" '),
    "analysis first": lines("{morphs}\t{word}"),
    **{f"mark {mark!r}": lines("{word},{morphs}", mark) for mark in MARKS},
    "commas between morphs": lines("{word}\t{morphs}", ", "),
    "a morph in each column": lines("{word}\t{morphs}", "\t"),
    "columns, then a count": lines("{word},{morphs},{count}", ","),
    "a gloss after each morph": lines("{word}\t{morphs}\tX", "\tGLOSS\t"),
    "columns padded by r": lines("{word},{morphs},NA,NA", ","),
    "markdown": lines("| {word} | {morphs} |", head="| word | morphs |\n|---|---|\n"),
    "morfessor": lines("{word} {morphs}"),
    "aligned with spaces": lines("{word:20} {morphs}"),
    "labels": lines("{word}\t{labels}"),
    "named labels": lines("{word},{labels}", head="word,labels\n"),
    "json lines": lines('{{"word": "{word}", "morphs": {json}}}'),
    "json lines of text": lines('{{"Token": "{word}", "Segmentation": "{morphs}"}}', "-"),
    "json lines of labels": lines('{{"word": "{word}", "labels": "{labels}"}}'),
    "json in a fence": lambda lexicon: f"```json\n{json.dumps(lexicon, indent=1)}\n```\n",
    "json mapping": lambda lexicon: json.dumps(lexicon, indent=1),
    "json document": lambda lexicon: json.dumps(
        {"rows": [{"word": w, "morphs": m} for w, m in lexicon.items()]}
    ),
    "pandas": lines('{number},{word},"{list}"', head=",word,morphs\n"),
    "r": lines('"{number}"\t"{word}"\t"{morphs}"', head='"word"\t"morphs"\n'),
    "header": lines("{word}\t{morphs}", head="WORD\tSegmentation\n"),
    "title": lines("{word};{morphs};", head="Word segmentation, 2024;;\n;;\nWord form;Morphemes;\n"),
    "notes above": lines("{word}\t{morphs}", head="Language\tEnglish\n# checked\nword\tmorphs\n"),
    "excel's delimiter": lines("{word};{morphs}", head="sep=;\n"),
    "other columns": lines("{number}\t{gloss}\t{morphs}\tNOUN\t{word}\t{count}", "-"),
    "field notes": lines(
        '{number},{word},{morphs},{gloss},"one; two; three, four\nand a second line"',
        "-",
        "ID,Wordform,Morpheme breaks,Gloss,Notes\n",
    ),
    "a column named analysis that is none": lines("{word}\t0;PL\t{morphs}", head="word\tanalysis\tmine\n"),
    "bom and crlf": lambda lexicon: "\ufeff" + FORMS["tab"](lexicon).replace("\n", "\r\n"),
    "cr": lambda lexicon: FORMS["tab"](lexicon).replace("\n", "\r"),
    "blank rows": lines("\n{word},{morphs}\n,\n  "),
    "no last line end": lambda lexicon: FORMS["tab"](lexicon).rstrip(),
}

ALONE = {
    **{f"alone {mark!r}": lines("{morphs}", mark) for mark in MARKS},
    "alone under a name": lines("{morphs}", head="Segmentation\n"),
    "alone with a count": lines("{morphs}\t{count}", "-"),
    "alone after a count": lines("{count} {morphs}", "-"),
    "alone with a gloss": lines("{morphs}\t{gloss}\tsomething", "-"),
    "alone with a named gloss": lines("{morphs},{gloss}", "-", "Form,Gloss\n"),
    "alone, named, with a gloss": lines("{morphs},{gloss}", "-", "Segmentation,Gloss\n"),
    "morfessor's model": lines("{count} {morphs}", " + ", "# Output from Morfessor Baseline 2.0.6\n"),
}


def morphs_in(source, **options):
    return {entry.word: entry.parses[0].morphs for entry in read_entries(source, **options)}
