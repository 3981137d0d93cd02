name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x # The function ships with Go's latest security fixes.
          check-latest: true
          cache: false
      - run: make test-short dist VERSION="$TAG"
      - name: Attach the files to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$TAG" || gh release create "$TAG" --verify-tag --generate-notes
          gh release upload "$TAG" dist/* --clobber
