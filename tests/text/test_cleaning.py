import html

import pytest

from samestory.text.cleaning import plain_text
from samestory.text.content import Content
from samestory.text.en_v1.boilerplate import story_of
from samestory.text.en_v1.words import term_of, tokens_of
from samestory.text.released import released_content
from samestory.text.tags import FURNITURE, INVISIBLE

NEWS = "The lido reopens on Saturday."


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("<p>One</p><p>Two<br>Three</p>", "One\nTwo\nThree"),
        ("<p>Wrapped\nsource <b>li</b>ne</p>", "Wrapped source line"),
        ("<style>p{}</style><nav>Home</nav><p>News</p><script>x()</script><footer>Legal</footer>", "News"),
        ("<footer>All there is</footer>", "All there is"),
        ("&lt;p&gt;Fish &amp;amp; chips&lt;/p&gt;", "Fish & chips"),
        ("It&#8217;s&nbsp;AT&T", "It’s AT&T"),
        ("List<String> fails when x < y", "List<String> fails when x < y"),
        ("JosÃ© isnâ€™t here", "José isn’t here"),
        ("Jose\u0301 SÃO", "José SÃO"),
        ("a\0b\ud800c soft\u00adly", "a b c softly"),
        ("<div>" * 20_000 + "deep", "deep"),
        ("<p " + " ".join(f"a{n}=1" for n in range(40_000)) + ">wide</p>", "wide"),
        ('<p>a</p><p x=">" y="<b>" ' + " ".join(f"a{n}" for n in range(70_000)) + ">b", "a\nb"),
        ("<script>if (a<b && c) go()</script><p class=it's>News</p>", "News"),
        ("<table><tr><td>One</td><td>Two</td></tr></table>", "One\nTwo"),
        ("<p>&#" + "9" * 5000 + ";x</p>", "x"),
    ],
    ids=range(16),
)
def test_plain_text(raw, clean):
    assert plain_text(raw) == clean


@pytest.mark.parametrize("name", [*INVISIBLE, *FURNITURE, "title", "textarea", "xmp", "plaintext"])
def test_no_tag_swallows_the_text_after_it(name):
    sentence = f"Use the <{name}> tag and then reload."
    assert plain_text(f"<p>{sentence}</p><p>{NEWS}</p>") == f"{sentence}\n{NEWS}"
    assert plain_text(f"<p>{html.escape(sentence)}</p>") == sentence
    for opening in (f"<{name}>", f"<{name}/>", f'<{name} src="x"/>', f"<{name.upper()} id=x>"):
        assert plain_text(f"<p>Watch.</p>{opening}<p>{NEWS}</p>") == f"Watch.\n{NEWS}"


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("<p>One <!-- two</p><p>Three</p>", "One <!-- two\nThree"),
        ("<p>One<!-- <nav> --> two</p>", "One two"),
        ("<p>We </3 the <?php tag<b>s</b>", "We </3 the <?php tags"),
        ('<p><a href="x>One</a> said "two" today</p>', 'One said "two" today'),
        ("<p>If a <b and more than c> d</p>", "If a <b and more than c> d"),
        ("<p>The <script> tag leaks.</p><script>x()</script>", "The <script> tag leaks."),
        ("Put <script> first and </script> last.", "Put <script> first and </script> last."),
        ("<iframe src=a><p>One</p><iframe src=b>no frames</iframe>", "One"),
        ("<script>document.write('<b><script src=x>')</script><p>One</p>", "One"),
        ("<p>One<video controls muted></video></p>", "One"),
    ],
    ids=range(10),
)
def test_broken_markup_costs_no_text(raw, clean):
    assert plain_text(raw) == clean


def test_what_the_first_release_stored_can_still_be_worked_out():
    record = {"headline": "Tips", "html": "<p>New</p>", "summary": {"content": "Use the <script> tag."}}
    assert released_content(record) == Content("Tips", "Use the")
    assert released_content({"title": {"rendered": "Tips"}}) is None


@pytest.mark.parametrize(
    "text",
    [
        f"{NEWS} Read more",
        f"{NEWS} https://news.example/lido?utm_source=rss",
        f"{NEWS} [+1381 chars]",
        f"{NEWS} […] Continue reading →",
        f"{NEWS} The post Lido reopens appeared first on Town Crier.",
        f"We use cookies to improve this site.\n{NEWS}",
        f"{NEWS}\nSIGN UP FOR THE MORNING EMAIL",
        f"Advertisement\n{NEWS}\n© 2024 Crier Ltd. All rights reserved.",
    ],
)
def test_notices_are_removed(text):
    assert story_of(Content("", text)).whole == NEWS


@pytest.mark.parametrize(
    "sentence",
    [
        "The browser will block tracking cookies from March.",
        '"We take your privacy seriously," the minister said.',
        "Copyright holders sued the library.",
        "Children who read more sleep better.",
    ],
)
def test_news_about_such_things_stays(sentence):
    assert story_of(Content("", f"{NEWS}\n{sentence}")).sentences == (NEWS, sentence)


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("Lido to reopen after repairs - The Town Crier", "Lido to reopen after repairs"),
        ("Local | Lido to reopen after repairs | crier.example", "Lido to reopen after repairs"),
        ("Lido to reopen in May - but fees will double", "Lido to reopen in May - but fees will double"),
        ("Final: Ashby - Dunmore", "Final: Ashby - Dunmore"),
    ],
)
def test_outlet_names_leave_titles(title, kept):
    assert story_of(Content(title, "")).title == kept


def test_an_article_of_notices_alone_is_kept_and_marked():
    story = story_of(Content("", "Please enable JavaScript to continue."))
    assert story.only_boilerplate
    assert story.sentences


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Muñárriz", "MUNARRIZ"),
        ("Søren", "soren"),
        ("3,412", "3412"),
        ("six", "6"),
        ("4.50", "4.5"),
        ("Sept", "September"),
        ("rescued", "rescues"),
    ],
)
def test_spellings_of_one_term(one, other):
    assert [*map(term_of, tokens_of(one))] == [*map(term_of, tokens_of(other))]


@pytest.mark.parametrize("name", ["nav", "footer", "svg"])
def test_a_menu_of_any_length_is_dropped(name):
    links = "<li><a href='/a'>Section</a></li>" * 2000
    menu = f"<{name} class='a'><{name}>{links}</{name}>{links}</{name}>"
    assert plain_text(f"{menu}<p>The ferry ran aground.</p>{menu}") == "The ferry ran aground."


def test_a_menu_may_be_marked_by_its_role():
    menu = '<div id="top" role="navigation"><div>Home</div><div>Sport</div></div>'
    assert plain_text(f"{menu}<div>The ferry ran aground.</div>") == "The ferry ran aground."
    assert plain_text(menu) == "Home\nSport"


def test_a_long_menu_that_is_all_there_is_stays():
    assert plain_text(f"<nav>{'<p>News</p>' * 4000}</nav>") == "\n".join(["News"] * 4000)
