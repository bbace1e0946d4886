"""Tags and filters that every template can use."""

from datetime import datetime

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from curation.history.wording import counted

register = template.Library()
register.filter(counted)


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("vendor/bootstrap-icons/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.simple_tag
def when(moment: datetime) -> str:
    """The page's script rewrites this in the reader's time zone."""
    written = f"{moment:%Y-%m-%d %H:%M} UTC"
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), written)


@register.filter
def percent(probability: float) -> str:
    """A model is never certain, so it shows neither 0% nor 100%."""
    return "<1%" if probability < 0.005 else f"{min(probability, 0.99):.0%}"


@register.filter
def measured(fraction: float) -> str:
    return f"{fraction:.0%}"


@register.filter
def errors(expected: float) -> str:
    return "probably no error" if expected < 0.5 else f"about {counted(round(expected), 'error')}"


@register.filter
def share(part: int, whole: int) -> str:
    """Round down, so that 100% means done."""
    return f"{100 * part // whole if whole else 0}%"


@register.filter
def times(number: int) -> range:
    return range(number)


@register.simple_tag(takes_context=True)
def turn_page(context: template.RequestContext, parameter: str, number: int) -> str:
    query = context["request"].GET.copy()
    query[parameter] = str(number)
    return f"?{query.urlencode()}"
