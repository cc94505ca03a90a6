"""One canonical form for every spelling of a URL."""

import re
from contextlib import suppress
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

_LONGEST_URL = 4096
_MOST_WRAPPERS = 3
_WEB_URL = re.compile(r"https?://\S", re.IGNORECASE)
_NO_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}(:\d+)?([/?#]|$)")
_LINK = re.compile(r"[<(\[]?((?:https?://|www\.)[^\s<>]+?)[>\].,]?", re.IGNORECASE)
_EDITION = re.compile(r"^((www\d?|m|mobile?|amp)\.)+(?=[^.]+\.)|(?<=\.)m\.(?=[^.]+\.[^.])")
_AMP_OR_INDEX = re.compile(
    r"^/amp(?=/.)|(?<=.)/amp(\.html)?$|[._]amp(?=(\.html?)?$)|/(index|default)\.(s?html?|php|aspx?)$",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W_]+")

_PATH_WRAPPER = re.compile(
    r"(?:[\w-]+\.)?cdn\.ampproject\.org/[cv]/(?:s/)?|(?:www\.)?google\.[a-z.]+/amp/(?:s/)?"
    r"|web\.archive\.org/web/\d+[a-z_]*/"
)
_REDIRECT_PATH = re.compile(r"/(url|l|r|go|out|away|link|redir(ect)?|\w*click)?(\.\w+)?/?$", re.IGNORECASE)
_TARGETS = frozenset({"url", "u", "q", "to", "target", "dest", "destination", "link", "redirect", "uddg"})

_TRACKING = re.compile(
    r"(utm|itm|mtm|pk|at|ns|mc|hsa|_hs|_ga|_gl|ga|wt|oly|vero|guce|sr|ref|fb|mkt)[_.].*"
    r"|.*(clid|clkid|campaign|sessid|sessionid)|[gw]braid|_ga|_gl|_hsenc|_hsmi|igshid|igsh|cmpid|cmp|ocid|ncid"
    r"|icid|intcmp|smid|smtyp|xtor|ito|mbid|guccounter|referr?er|amp|_amp|outputtype|taid|traffic_source"
    r"|rss|emc|spm|ftag|soc_src|soc_trk|usqp|amp_js_v|amp_gsa|__twitter_impression|feedtype|feedname"
)
# Most sites track with these, and a few name the article with them.
_MOSTLY_TRACKING = frozenset(
    {"ref", "source", "src", "from", "via", "share", "partner", "mod", "output", "feature", "si", "rand"}
)
_TRACKING_AFTER_A_SLUG = _MOSTLY_TRACKING | {"cid", "sid", "s", "t"}

# A part of any page, a count of its versions, or a sharing button's mark.
_NO_ITEM = re.compile(
    r"\d?|[./!:].*|[ai]xzz.*|(?!(id|item|post|entry|story)\w*=).*=.*|(page|more|section|toc|fn)[-_]?\d*"
    r"|top|main.*|.*(content|comment|respond|disqus|rss|share).*",
    re.IGNORECASE | re.DOTALL,
)

_FRONT_QUERY = re.compile(r"((page|lang|hl|locale|edition|section|cat|category)=[^&]*&?)*")
_LISTINGS = frozenset({"category", "categories", "section", "sections", "tag", "tags", "topic", "topics"})
_ARTICLE_FOLDERS = frozenset({"a", "article", "articles", "item", "p", "post", "posts", "s", "story", "wiki"})
_SECTION = re.compile(
    r"[^\W\d_]{2,20}|[a-z]{2}-[a-z]{2}|[a-z-]{2,15}-news|[a-z]+-and-[a-z]+|middle-east"
    r"|(press|media|news)[-_]?(releases|room|cent(re|er)|office|archive)"
)
_DEEPEST_SECTION = 3


def is_url(text: str) -> bool:
    return _WEB_URL.match(text) is not None


def only_link(text: str) -> str | None:
    """The URL, if this plain text is one link and nothing else."""
    link = _LINK.fullmatch(text.strip()) if len(text) <= _LONGEST_URL else None
    return link[1] if link else None


def host_of(url: str) -> str | None:
    """The site that the URL leads to, without `www.` or a mobile prefix."""
    parts = _unwrapped(url)
    return _host(parts) if parts else None


def address_of(url: str) -> str | None:
    """Such as `courier.example/story.php?id=7`. None for what is no web address."""
    if not (parts := _unwrapped(url)):
        return None
    path = re.sub(r"/+", "/", unquote(parts.path.partition(";jsessionid=")[0], errors="backslashreplace"))
    path = _AMP_OR_INDEX.sub("", path.rstrip("/"))
    if parts.fragment.startswith(("/", "!/")):  # a single-page site keeps its path here
        path += unquote(parts.fragment).lstrip("!").rstrip("/")
    has_slug = path.count("-") > 1
    parameters = {
        (name.lower().removeprefix("amp;"), value)  # of an `&amp;` that nobody unescaped
        for name, value in parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
    }
    query = urlencode(sorted(each for each in parameters if not _tracks(*each, has_slug)))
    port = f":{parts.port}" if parts.port not in (None, 80, 443) else ""
    path = quote(_WORD.sub(_without_case, path), safe="/:@,;=+!'()*&$")
    return f"{_host(parts)}{port}{path}{'?' * bool(query)}{query}"


def anchor_of(url: str) -> str:
    """Such as `#item-41`, where that may name one of a page's items. It is no part of the address."""
    anchor = url.strip().partition("#")[2]
    return "" if _NO_ITEM.fullmatch(anchor) else f"#{unquote(anchor)}"


def page_of(url: str) -> str | None:
    """The address with its anchor."""
    address = address_of(url)
    return address and address + anchor_of(url)


def slug_of(address: str) -> list[str]:
    """The words of the last part of its path, in lower case."""
    last = re.sub(r"\.\w{2,5}$", "", unquote(address.partition("?")[0]).partition("/")[2].rpartition("/")[2])
    return [word for word in _WORD.findall(last.lower()) if word.isalpha()]


def is_home_page(address: str) -> bool:
    """Whether a result of `address_of` looks like the front of a site or section, and so names no article."""
    location, _, query = address.partition("?")
    folders = [re.sub(r"\.(s?html?|php|aspx?)$", "", each) for each in unquote(location).split("/")[1:]]
    if not _FRONT_QUERY.fullmatch(query) or len(folders) > _DEEPEST_SECTION:
        return False
    if len(folders) > 1 and folders[-2] in _LISTINGS | _ARTICLE_FOLDERS:
        return folders[-2] in _LISTINGS and folders[-1].count("-") < 3 and not re.search(r"\d", folders[-1])
    return all(_SECTION.fullmatch(folder) and folder == folder.lower() for folder in folders)


def article_address(text: str) -> str | None:
    """The address, if the text is a URL that could name one article."""
    address = address_of(text) if is_url(text) else None
    return address if address and not is_home_page(address) else None


def _unwrapped(url: str, wrappers: int = _MOST_WRAPPERS) -> SplitResult | None:
    if not (parts := _split(url)) or not wrappers:
        return parts
    location = f"{parts.hostname}{parts.path}"
    if wrapper := _PATH_WRAPPER.match(location):
        return _unwrapped(f"{location[wrapper.end() :]}?{parts.query}", wrappers - 1) or parts
    if "http" in parts.query and _REDIRECT_PATH.search(parts.path):
        for name, value in parse_qsl(parts.query):
            if name.lower() in _TARGETS and is_url(value):
                return _unwrapped(value, wrappers - 1) or parts
    return parts


def _split(url: str) -> SplitResult | None:
    url = url.strip()
    if len(url) > _LONGEST_URL or not url.isprintable():
        return None
    try:
        parts = urlsplit(f"//{url}" if _NO_SCHEME.match(url) else url)
        _ = parts.port  # raises if it is no number
    except ValueError:
        return None
    is_web = parts.scheme in ("", "http", "https") and parts.hostname and " " not in parts.hostname
    return parts if is_web else None


def _host(parts: SplitResult) -> str:
    host = (parts.hostname or "").rstrip(".")
    if "xn--" in host:
        with suppress(UnicodeError):
            host = host.encode().decode("idna")
    return _EDITION.sub("", host)


def _without_case(word: re.Match[str]) -> str:
    """`News` is `news`, but the case of a key such as `3xKq9Zb` is part of it."""
    text = word[0]
    return text.lower() if text.isalpha() and (text.istitle() or text.isupper()) else text


def _tracks(name: str, value: str, has_slug: bool) -> bool:
    if _TRACKING.fullmatch(name):
        return True
    if has_slug:
        return name in _TRACKING_AFTER_A_SLUG
    return name in _MOSTLY_TRACKING and not re.search(r"\d", value)
