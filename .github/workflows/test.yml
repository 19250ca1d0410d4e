name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 180
    defaults:
      run:
        # On Windows this is Git's, which puts the sh that the tests use on PATH.
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: '3.11'
      - run: pip install --requirement .ci/requirements.txt
      - run: npm ci
      - run: npm run typecheck
      - run: npm run lint
        if: runner.os == 'Linux'
      # Codex's sandbox is made of user namespaces, which Ubuntu withholds by default.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
        if: runner.os == 'Linux'
      # A test that needs something which the runner lacks is skipped by name, with the reason.
      - run: npm test
