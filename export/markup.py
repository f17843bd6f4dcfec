"""Fills the HTML templates."""

import json
import re
from collections.abc import Mapping
from importlib.resources import files

from puzzlereel.scenes.theme import Theme


def filled(template_name: str, slots: Mapping[str, str]) -> str:
    """Replace each `{{slot}}` in one pass, so that no value is ever read as a template."""
    template = files("puzzlereel.export").joinpath(template_name).read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: slots[slot[1]], template)


def script_json(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def css_colors(theme: Theme) -> str:
    names = ("background", "text", "dim", "accent", "panel", "track", "progress")
    return " ".join(f"--{name}: #{bytes(getattr(theme, name)).hex()};" for name in names)
