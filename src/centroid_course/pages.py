"""HTML pages from templates. Everything put into one is escaped unless a filter here has made it safe."""

import functools
from typing import Any

import jinja2
import pygments
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MARKDOWN = MarkdownIt("js-default").disable(["image", "link", "autolink"])  # This preset escapes raw HTML.
FORMATTER = HtmlFormatter(nowrap=True)
LONGEST_HIGHLIGHTED = 10_000


@functools.lru_cache(maxsize=1024)
def markdown(text: str) -> Markup:
    return Markup(MARKDOWN.render(text))


@functools.lru_cache(maxsize=256)
def python(text: str) -> str:
    if len(text) > LONGEST_HIGHLIGHTED:
        return text
    return Markup(pygments.highlight(text, PythonLexer(), FORMATTER))


def number(value: float) -> str:
    return f"{round(value, 2):g}"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("centroid_course"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(markdown=markdown, python=python, number=number)


def render(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(**values).encode(errors="replace")
