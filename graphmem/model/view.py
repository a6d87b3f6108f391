"""What `view` returns."""

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from graphmem.model.errors import InputError


@dataclass(frozen=True)
class View:
    """A self-contained page. A notebook shows it in a frame."""

    html: str = field(repr=False)
    entities: int
    facts: int
    left_out: int
    """The facts that did not fit."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page, over any file of that name, and return its absolute path."""
        target = Path(path).expanduser()
        try:
            target.write_text(self.html, encoding="utf-8", newline="\n")
        except OSError as error:
            raise InputError(f"{path} cannot be written ({error.strerror}). Choose another path.") from None
        return target.absolute()

    def _repr_html_(self) -> str:
        frame = 'title="graphmem view" sandbox="allow-scripts" style="width:100%;height:720px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'
