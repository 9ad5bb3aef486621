name: tensorlaws
on: [push, pull_request]
permissions:
  contents: read
jobs:
  laws:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/tensorlaws # where you cloned it from
          path: .tensorlaws
      - run: |
          wheel=$(.tensorlaws/scripts/wheel.sh)
          python3 -m venv .venv
          .venv/bin/pip install "${wheel}[numpy]" pytest # and your library
      - run: .venv/bin/pytest
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: tensorlaws-failures
          path: tensorlaws-failures
