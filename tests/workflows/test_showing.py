import io
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from spacy_morphseg import Analysis, MorphsegError, Segmenter, evaluate, show
from spacy_morphseg.display import printable
from spacy_morphseg.workflows.marks import Piece, doubts, pieces_of
from tests import toy

MARKUP = '<script>alert("x")</script> [bold]a[/] :smile: &amp; \x1b[2J'


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.classes, self.lines, self._in_line = set(), [], [], False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.classes.append(dict(attributes).get("class"))
        if self.classes[-1] == "text":
            self._in_line = True
            self.lines.append("")

    def handle_endtag(self, tag):
        self._in_line &= tag != "p"

    def handle_data(self, data):
        if self._in_line:
            self.lines[-1] += data


def printed(page, **options):
    console = Console(file=io.StringIO(), width=200, **options)
    console.print(page)
    return console.file.getvalue()


@pytest.fixture(scope="module")
def listed(segmenter):
    rows = {
        "bakers": ["baker", "s"],
        "takers": ["taker", "s"],
        "corner": ["corn", "er"],
        "cats": ["cat", "s"],
    }
    return Segmenter(segmenter.model, overrides=rows | {"کتاب‌ها": ["کتاب", "\u200c", "ها"]})


@given(st.text().map(lambda text: f"{MARKUP}{text}\ud800unbaklar".replace("\r", "").replace("\n", "")))
def test_a_page_holds_the_text_as_text(segmenter, text):
    parsed = Parsed(show(text, segmenter)._repr_html_())
    assert parsed.lines == [printable(text)]
    assert parsed.tags == {"div", "style", "p", "span"}


def test_the_terminal_gets_colours_and_none_of_the_texts_markup(segmenter, listed):
    assert printed(show("Cats, bakers\r\n\ncats", listed)) == "Cat|s, baker|s\n\ncat|s\n"
    plain = printed(show(MARKUP, segmenter)).translate(dict.fromkeys(map(ord, "|¦·")))
    assert plain == MARKUP.replace("\x1b", "\ufffd") + "\n"
    typed = Segmenter(segmenter.model, overrides={"unbaking": ["un", "bak", "ing"]})
    coloured = printed(show("unbaking", typed), force_terminal=True, color_system="standard", no_color=False)
    assert "\x1b[34mun" in coloured
    assert "\x1b[32ming" in coloured


def test_doubts_mark_cuts_that_were_made_and_cuts_that_were_not():
    analysis = Analysis.of(("un", "cover", "s"), ("prefix", "root", "suffix"), ("un", "cover", "s"), 0.4)
    assert pieces_of(analysis, doubts(analysis, [0, 0, 0.99, 0, 0.1, 0.3, 0, 0.6])) == [
        Piece("un", "prefix"),
        Piece("cov", "root", "cut"),
        Piece("er", "root", "possible"),
        Piece("s", "suffix", "doubtful"),
    ]


def test_each_word_knows_its_direction(listed):
    classes = Parsed(show("کتاب‌ها cats", listed)._repr_html_()).classes
    assert [name for name in classes if name and name.startswith("word")][-2:] == ["word rtl", "word ltr"]


def test_the_error_report(listed):
    gold = {
        "bakers": ["bak", "er", "s"],
        "takers": ["tak", "er", "s"],
        "corner": ["corner"],
        "cats": ["cat", "s"],
    }
    page = show(model=listed, gold=gold)
    rows = [line.split() for line in printed(page).splitlines()]
    assert ["boundary_f", f"{evaluate(listed, gold)['boundary_f']:.2f}"] in rows
    assert ["…×er", "1", "corn×er"] in rows
    assert ["…^er", "2", "bak^er|s,", "tak^er|s"] in rows
    assert [len(table.rows) for table in page.tables[-2:]] == [3, 1]


def test_canonical_gold_shows_wrong_forms(segmenter, tmp_path):
    (tmp_path / "gold.tsv").write_text("happiness\thappy @@ness\n")
    surface = Segmenter(segmenter.model, overrides={"happiness": ["happi", "ness"]})
    last = printed(show(model=surface, gold=tmp_path / "gold.tsv")).splitlines()[-1]
    assert " ".join(last.split()).startswith("happi|ness happi + ness happy + ness")


def test_an_analysis_shows_itself_in_a_notebook():
    page = Analysis.of(("<b>", "i"), ("root", "suffix"), ("<b>", "y"), 0.5)._repr_html_()
    assert Parsed(page).tags == {"table", "caption", "tr", "td"}
    assert all(text in page for text in (">&lt;b&gt;<", ">suffix<", ">y<", ">50%<"))


def test_the_command(run_cli, model_folder, lexicon, held_out, tmp_path):
    word, morphs = max(lexicon.items(), key=lambda row: len(row[1]))
    assert (
        run_cli("show", "-m", model_folder, stdin=f"{word} " * 30).out == f"{'|'.join(morphs)} " * 30 + "\n"
    )
    gold, page = toy.write_lexicon(tmp_path / "gold.tsv", held_out), tmp_path / "page.html"
    assert run_cli("show", "-m", model_folder, "--gold", gold, "-o", page).code == 0
    content = page.read_text("utf-8")
    assert "Scores on 100 words" in content
    assert not any(outside in content for outside in ("<script", "src=", "href=", "url("))

    assert "must end in .html" in run_cli("show", "-m", model_folder, "--gold", gold, "-o", gold).err
    assert "would replace the input" in run_cli("show", page, "-m", model_folder, "-o", page).err
    assert "either a text" in run_cli("show", page, "-m", model_folder, "--gold", gold).err


def test_show_takes_the_text_itself(segmenter):
    with pytest.raises(MorphsegError, match="one string"):
        show(["a", "list"], segmenter)
