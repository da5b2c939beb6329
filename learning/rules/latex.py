"""A rule table as LaTeX, which compiles alone and can be included in a paper with \\input."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from learning.rules.combined import CombinedAttribute
from learning.rules.evidence import EvidenceTable, RuleEvidence
from learning.rules.formatting import format_evidence_cells, list_formula_notes
from learning.rules.inheritance import TightTerm
from learning.rules.standalone import format_term

FIRST_LINE = "% A rule table from formica train."
# \@nodocument becomes \relax at \begin{document}, which tells an \input from a run of its own.
HEADER = r"""% Compile this file, or \input it after \usepackage{booktabs,longtable}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\formicaend{}
\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{booktabs,longtable}
  \def\formicaend{\end{document}}
  \begin{document}
\fi
\begingroup\small\setlength{\tabcolsep}{4pt}
% The rule's column takes the width that the numbers leave.
\begin{longtable}{@{}rp{\dimexpr\linewidth-19em\relax}rrrr@{}}"""
FOOTER = r"""\endgroup
\formicaend"""

_SYMBOLS = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    # Braces prevent ligatures, and hide these from _MATH_SUBSTITUTIONS.
    **{char: f"{{{char}}}" for char in "-+*?!(,'`"},
    "$": r"\textup{\$}",  # the italic font has a pound sign in its position
    '"': r"\texttt{\char34}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "°": r"\ensuremath{^\circ}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_MATH_SUBSTITUTIONS = {
    r"<=": r"\\le",
    r" \* ": r"\\,{\\cdot}\\,",  # in braces, so that a line breaks only between addends
    r" \?\? ": r" \\mathbin{??} ",
    r"(\d)e(?:\+|(-))0*(\d+)": r"\1 \\cdot 10^{\2\3}",
    r"soft_min\(": r"\\mathrm{soft\\_min}(",
    r"\b(clamp|min|max)\(": r"\\mathrm{\1}(",
    r", ": r",\\penalty5000\\relax ",
    r"-inf\b": r"-\\infty",
    r" (is missing|or missing)(\)?)$": r"\\textrm{ \1}\2",
}


def format_latex(table: EvidenceTable) -> str:
    """Return the file: a longtable of the rules, and the definitions of combined attributes."""
    target, source = escape_latex(table.target), table.source
    caption = (
        f"Ordered rules. $P$ is the value that a rule gives the class {target}. Rows, rate of "
        f"{target} and Wilson interval are from the {source.label}. {source.caveat}"
    )
    heading = r"\toprule No. & Rule & $P$ & Rows & Rate & 95\% interval \\ \midrule"
    lines = [
        *(FIRST_LINE, HEADER, rf"\caption{{{caption.strip()}}} \\"),
        *(rf"{heading} \endfirsthead", rf"{heading} \endhead", r"\bottomrule \endfoot"),
        *map(_format_row, table.entries),
        r"\end{longtable}",
        *_format_definitions(table.rules.used_combined),
        FOOTER,
    ]
    return "\n".join(lines) + "\n"


def escape_latex(text: str) -> str:
    """Return `text` in ASCII for LaTeX's text mode. A character it lacks becomes its code point."""
    return "".join(map(_escape_character, unicodedata.normalize("NFC", text)))


def _escape_character(char: str) -> str:
    if char in _SYMBOLS or (char.isascii() and char.isprintable()):
        return _SYMBOLS.get(char, char)
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"[U{{+}}{ord(char):04X}]"


def _format_row(entry: RuleEvidence) -> str:
    standalone = entry.standalone
    condition = r" \textsc{and} ".join(map(_format_term, standalone.condition.terms))
    start = rf"\textsc{{if}} {condition} \textsc{{then}}" if condition else r"\textsc{else}"
    exceptions = standalone.format_exceptions().replace("-", "--").replace("%", r"\%")
    text = rf"\raggedright {start} {escape_latex(standalone.rule.then)} {exceptions}".strip()
    row_count, rate, interval = format_evidence_cells(entry)
    cells = standalone.number, text, f"{entry.probability:.3f}", row_count, rate
    return " & ".join(map(str, cells)) + rf" & {interval.replace('-', '--')} \tabularnewline"


def _format_term(term: TightTerm) -> str:
    value = None if term.value is None else rf"\textrm{{{escape_latex(term.value)}}}"
    return _format_math(format_term(replace(term, column=_format_name(term.column), value=value)))


def _format_definitions(combined: tuple[CombinedAttribute, ...]) -> Iterator[str]:
    for attribute in combined:
        sums = tuple(
            replace(s, addends=tuple(replace(a, column=_format_name(a.column)) for a in s.addends))
            for s in attribute.sums
        )
        formula = _format_math(
            str(replace(attribute, name=_format_name(attribute.name), sums=sums))
        )
        yield rf"{{\raggedright\noindent\hangindent=2em {formula}\par\smallskip}}"
    if notes := list_formula_notes(combined):
        yield rf"{{\raggedright\noindent {escape_latex(' '.join(notes))}\par}}"


def _format_name(name: str) -> str:
    return rf"\textit{{{escape_latex(name)}}}"


def _format_math(text: str) -> str:
    """Return the plain-text formula `text`, whose names are escaped already, as inline math."""
    for pattern, replacement in _MATH_SUBSTITUTIONS.items():
        text = re.sub(pattern, replacement, text)
    return f"${text}$"
