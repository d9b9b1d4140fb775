# Tests on real machines. .ci/run has the slow tests, which need corpora, and the check of the addons' sources.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --ignore-scripts --no-audit --no-fund

      - name: Install the archive, and tag
        run: |
          npm pack --pack-destination "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          npm init --yes
          npm install --no-audit --no-fund ./laminer-*.tgz
          npx --no -- laminer --version | grep "back end: native"
          npx --no -- laminer tag --text "Maria Lopez left the Bank of China." | grep '"text":"Bank of China"'

      - name: The engine, and what differs between systems
        if: runner.os != 'Linux'
        run: npm run test:portable
      - name: All the quick tests
        if: runner.os == 'Linux'
        run: npm test

  musl:
    name: Alpine, Node 20
    runs-on: ubuntu-24.04
    container: node:20-alpine
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: npm run test:portable
