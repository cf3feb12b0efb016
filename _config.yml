title: Machine Learning, Derived and Checked
author: The mlcore authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, docs, notebooks-zh, tests, "README*", CHANGELOG.md]

execute:
  execute_notebooks: force
  timeout: 600
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, smartquotes]

bibtex_bibfiles: [lectures/references.bib]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx_exercise
  local_extensions:
    booktools.extension: .
  recursive_update: true
  config:
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true  # a function as a default would show its address
    autodoc_typehints: none
    bibtex_default_style: plain
    default_role: literal
    html_math_renderer: typeset
    html_theme_options:
      article_header_end: [switch, article-header-buttons]
      navbar_persistent: []
      show_toc_level: 2
    math_numfig: true
    myst_heading_anchors: 3
    napoleon_use_ivar: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_execution_show_tb: true
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_render_markdown_format: myst
    toc_object_entries: false
