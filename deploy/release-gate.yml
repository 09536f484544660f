# A GitHub Actions workflow that fails a pull request if it makes the server slower. Copy it to .github/workflows.
# docs/hosts/release-gate.md explains it.
name: Release gate

on:
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          path: head
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build both servers alike, and one load tester
        run: |
          mkdir bin
          for side in base head; do
            cargo build --locked --release --manifest-path "$side/Cargo.toml" -p lambeer-server
            cp "$side/target/release/lambeer-server" "bin/$side-server"
          done
          cargo build --locked --release --manifest-path head/Cargo.toml -p lambeer-loadtest
          cp head/target/release/lambeer-loadtest bin
      # Both run in one job, since no two runners are equally fast.
      - name: Play them in turn
        run: >-
          bin/lambeer-loadtest repeat reports --baseline bin/base-server --server-program bin/head-server
          --runs 9 --players 60 --duration 20s --keep-in reports/failed
      - name: Judge
        run: bin/lambeer-loadtest compare reports/baseline reports/candidate --junit reports/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: load-test
          path: reports
