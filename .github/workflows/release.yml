# Builds the programs and the C library for Linux and Windows. A tag such as v0.2.0 also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # A program needs a C library at least as new as the one that it was built with, so this is an old one.
          - os: ubuntu-22.04
            rustflags: ""
          # With the C runtime linked in, a host need not install it.
          - os: windows-2022
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release -p lambeer-server -p lambeer-client -p lambeer-loadtest -p lambeer-capi
      - name: Play it with bots
        run: target/release/lambeer-loadtest --players 10 --duration 15s
      - run: deploy/package target/release archives
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: archives/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum lambeer-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes lambeer-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
