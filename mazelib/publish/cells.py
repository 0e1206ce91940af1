"""An executed notebook as a page of MyST Markdown.

A code cell is shown, unless its tag is `hide-input` (folded) or `remove-input` (left out, as it only sets text).
Neighbouring cells with the tag `solution` share one fold.
"""

import html
import re
from itertools import groupby
from typing import Any

lazy import nbformat

from ..checks import InputError
from .runner import Result


def _fence(language: str, text: str) -> str:
    return f"````{language}\n{text}\n````"


def _fold(title: str, body: str, depth: int = 4) -> str:
    """A fold that holds other folds needs a greater `depth`."""
    return f"{':' * depth}{{dropdown}} {title}\n\n{body}\n{':' * depth}"


def _from_page(output: Any, id: str, macros: Any) -> str:
    """What a method of `Page` has shown."""
    part, *details = output.metadata["mazelib"].split()
    text = output.data.get("text/markdown", "")
    match part:
        case "figure":
            return macros.figure(id)
        case "caption":  # the figure has it
            return ""
        case "what_if":
            return macros.what_if(id)
        case "claims":
            return macros.checks(details)
        case "folded":
            title, body = text.split("\n\n", 1)
            return _fold(title, body)
        case "table":  # an interval goes below its mean
            return re.sub(r" (\[[^]]*\d%?\])(?!\()", r'<span class="interval"> \1</span>', text)
        case "html":
            return _fence("{raw} html", output.data["text/html"])
    return text


def _output(output: Any, cell: Any, id: str, macros: Any) -> str:
    if "mazelib" in output.metadata:
        return _from_page(output, id, macros)
    if "image/png" in output.data:
        if "alt" not in cell.metadata:
            raise InputError(f'notebook {id}: a cell that draws needs alt="..." after its # %%')
        source = "data:image/png;base64," + output.data["image/png"].strip()
        image = f'<img style="width: auto; max-width: 100%" alt="{html.escape(cell.metadata.alt)}" src="{source}">'
        return f'<div class="result">{image}</div>'
    if "text/html" in output.data:
        box = '<div class="output" tabindex="0" role="group" aria-label="Output">'
        return _fence("{raw} html", f"{box}{output.data['text/html']}</div>")
    return _fence("text", output.data["text/plain"])


def _cell(cell: Any, id: str, macros: Any) -> str:
    if cell.cell_type == "markdown":
        return cell.source
    tags = cell.metadata.get("tags", ())
    parts = []
    if "hide-input" in tags:
        heading = re.match(r"# (.*)\n", cell.source)  # its first comment says what is folded away
        parts.append(_fold(f"Code: {heading[1].rstrip('.')}" if heading else "Code", _fence("ipython3", cell.source)))
    elif not {"remove-input", "injected-parameters"} & set(tags):
        parts.append(_fence("ipython3", cell.source))
    for is_printed, outputs in groupby(cell.outputs, lambda output: output.output_type == "stream"):
        if is_printed:
            parts.append(_fence("text", "".join(output.text for output in outputs).replace("\r", "").strip("\n")))
        else:
            parts += [_output(output, cell, id, macros) for output in outputs]
    return "\n\n".join(parts)


def notebook_markdown(result: Result, macros: Any) -> str:
    id = result.run.notebook.id
    parts = []
    cells = nbformat.read(result.file(".ipynb"), as_version=4).cells
    for is_solution, group in groupby(cells, lambda cell: "solution" in cell.metadata.get("tags", ())):
        text = "\n\n".join(_cell(cell, id, macros) for cell in group)
        parts.append(_fold("Solution", text, depth=5) if is_solution else text)
    title, _, body = "\n\n".join(parts).partition("\n")
    return f"{title}\n\n{macros.under_title(id)}\n{body}\n"
