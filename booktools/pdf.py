"""What the PDF, which xelatex makes, needs beyond the site."""

from pathlib import Path
from typing import Any

import matplotlib
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.locale import get_translation
from sphinx.transforms.post_transforms import SphinxPostTransform

from booktools.cells import elements
from booktools.editions import is_chinese

say = get_translation("site")

# matplotlib ships DejaVu, which has the mathematical signs that docstrings and outputs use.
DEJAVU = (Path(matplotlib.get_data_path()) / "fonts" / "ttf").as_posix()

FONTS = rf"""
\setmainfont{{FreeSerif}}[Extension=.otf, UprightFont=*, ItalicFont=*Italic,
  BoldFont=*Bold, BoldItalicFont=*BoldItalic]
\setsansfont{{FreeSans}}[Extension=.otf, UprightFont=*, ItalicFont=*Oblique,
  BoldFont=*Bold, BoldItalicFont=*BoldOblique]
\setmonofont{{DejaVuSansMono}}[Path={DEJAVU}/, Extension=.ttf, Scale=0.8, UprightFont=*,
  ItalicFont=*-Oblique, BoldFont=*-Bold, BoldItalicFont=*-BoldOblique]
"""

IN_ENGLISH = r"""
\usepackage{xeCJK}
% Quotation marks, dashes and dots belong to the English text.
\xeCJKDeclareCharClass{Default}{"00B7, "2013, "2014, "2018, "2019, "201C, "201D, "2026}
"""

IN_CHINESE = r"""
\usepackage[fontset=fandol, heading=false]{ctex}
\xeCJKDeclareCharClass{Default}{"2013, "2019} % for names and ranges in Latin letters
\xeCJKsetup{CJKmath=true}
\renewcommand{\DOCH}{\raggedleft{\CNV 第~}{\CNoV\thechapter}{\CNV~章}\par\nobreak\vskip 40pt}
\addto\captionsenglish{\renewcommand{\bibname}{参考文献}}
"""

PREAMBLE = r"""
\catcode`ₖ=\active\protected\def ₖ{\textsubscript{k}} % the text fonts lack these
\catcode`ₕ=\active\protected\def ₕ{\textsubscript{h}}
\setcounter{secnumdepth}{-2}
\renewenvironment{DUlineblock}[1]
  {\list{}{\topsep=2pt\itemsep=0pt\parsep=0pt\leftmargin=0pt}\small\color[RGB]{0,110,60}}{\endlist}
"""


def configure_latex(app: Sphinx, config: Config) -> None:
    contents = say("Contents")
    config.latex_domain_indices = False
    config.latex_elements.update(
        papersize="a4paper",
        fontpkg=FONTS,
        preamble=(IN_CHINESE if is_chinese(config) else IN_ENGLISH) + PREAMBLE,
        figure_align="H",
        extraclassoptions="openany,oneside",
        fvset=r"\fvset{fontsize=\small}",
        printindex="",
        tableofcontents=rf"\renewcommand{{\contentsname}}{{{contents}}}\sphinxtableofcontents",
        sphinxsetup="hmargin=2.2cm, vmargin=2.5cm, verbatimwithframe=false",
    )


class DropFoldedCode(SphinxPostTransform):
    """Paper cannot fold, so the PDF keeps only the outputs of folded cells, and no checks."""

    default_priority = 5
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for panel in list(self.document.findall(nodes.container)):
            if "check-panel" in panel["classes"]:
                panel.children.clear()
        for link in list(self.document.findall(addnodes.pending_xref)):
            if link["reftarget"].startswith("check-"):  # in the formula index, after a dot
                at = link.parent.index(link)
                del link.parent[at - 1 : at + 1]
        for cell in elements(self.document, "cell_code"):
            if cell.attributes.pop("hide_mode", None):
                for code in elements(cell, "cell_code_source"):
                    cell.remove(code)


class NumberLikeTheSite(SphinxPostTransform):
    """Make the front page a preface, keep the parts, and number only what the site numbers."""

    default_priority = 5
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        front = next(self.document.findall(nodes.section))
        words = [n for n in front[1:] if n.next_node(addnodes.start_of_file) is None]
        for node in words:
            front.remove(node)
        front.insert(1, nodes.section("", nodes.title("", say("Preface")), *words))
        parts = self.env.tocs[self.config.root_doc].findall(addnodes.toctree)
        opens = {part["includefiles"][0]: part["caption"] for part in parts if part["numbered"]}
        for page in self.document.findall(addnodes.start_of_file):
            name = page["docname"]
            tex = rf"\part{{{opens[name]}}}" if name in opens else ""
            depth = 1 if name in self.env.toc_secnumbers else -2
            tex = rf"\setcounter{{secnumdepth}}{{-2}}{tex}\setcounter{{secnumdepth}}{{{depth}}}"
            page.insert(0, nodes.raw("", tex, format="latex"))
