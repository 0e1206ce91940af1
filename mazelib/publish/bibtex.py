"""Writing a BibTeX entry."""

AUTHOR = "The maze-companion contributors"
IN_TEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "#$%&_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}
    | {"“": "``", "”": "''", "§": r"\S{}", "–": "--"}
    | {"α": r"$\alpha$", "β": r"$\beta$", "γ": r"$\gamma$", "ε": r"$\varepsilon$", "λ": r"$\lambda$"}
)


def bibtex_entry(key: str, fields: dict[str, str]) -> str:
    """A field that is empty is left out."""
    lines = ["@misc{" + key + ","]
    for name, value in fields.items():
        text = value if name == "url" else " ".join(value.split()).translate(IN_TEX)
        if not text:
            continue
        if name == "title" or text == AUTHOR:  # inner braces keep a title's capitals, and a group's name whole
            text = "{" + text + "}"
        lines.append(f"  {name} = {{{text}}},")
    return "\n".join(lines) + "\n}\n"
