name: book

on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: bash .ci/run
      - name: Make the PDFs, and put them beside the site
        if: matrix.python == '3.11'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends latexmk xindy tex-gyre \
            texlive-xetex texlive-latex-extra texlive-fonts-recommended texlive-lang-chinese \
            fonts-freefont-otf
          make pdf
          rm -r _build/html  # written again, with links to the repository and the PDFs
          BOOK_REPOSITORY="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" make book
          cp _build/latex/book.pdf _build/html/
          cp _build/latex/zh/book.pdf _build/html/zh/
      - uses: actions/upload-pages-artifact@v3
        if: matrix.python == '3.11'
        with:
          path: _build/html

  floors:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: make floors

  newest:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install uv
      - run: make newest

  publish:
    if: github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
