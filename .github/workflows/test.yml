name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # These tests need only Go. test/platform runs each command from end to end.
  platform:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - name: Let debugserver control processes without asking for a password
        if: runner.os == 'macOS'
        run: sudo DevToolsSecurity -enable
      - run: go vet ./...
      - run: go test -short ./...
      - run: go test -count=1 -timeout=45m ./test/platform -long
      - if: runner.os == 'macOS'
        run: go test -count=1 -timeout=30m ./test/macos -long
      - name: Run the tests of processes and the sandbox, some of which Wine prevents
        if: runner.os == 'Windows'
        run: go test -count=1 -timeout=30m ./diagnose/internal/child ./diagnose/internal/sandbox ./diagnose/internal/suite

  # The whole suite, with the extension in code-server. scripts/test installs what else it needs.
  suite:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Allow the user namespaces of the container tests, and attaching to a process
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 kernel.yama.ptrace_scope=0
      - run: PATH=$HOME/micromamba-bin:$PATH scripts/test
