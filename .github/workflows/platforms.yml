# What .ci/run cannot reach: desktop VS Code, Windows and macOS.
name: Platforms

on: workflow_dispatch

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        vscode: ['1.100.0', stable]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      VSCODE_VERSION: ${{ matrix.vscode }}
    steps:
      - name: Keep line endings, since reports record their inputs' hashes
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: The extension in desktop VS Code
        run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum' || '' }} npm run test:desktop
      - name: Every test that needs only Node
        if: ${{ !cancelled() && matrix.vscode == 'stable' }}
        run: npx vitest run
