name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - id: pages
        uses: actions/configure-pages@v6
      - run: python3 make.py test
      - run: python3 make.py book
        env:
          MAZELIB_SITE: ${{ steps.pages.outputs.base_url }}
          MAZELIB_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: book/_build/html
      - id: deploy
        uses: actions/deploy-pages@v5
