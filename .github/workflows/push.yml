name: Test

on:
  push:
    branches: ["**"]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # A new CDK can break the constructs without a push.

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: .ci/tools.yml
          cache-environment: true
      - run: make lint
        shell: bash -el {0}

  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        targets: [test demo, test-newest-cdk]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install qemu, which runs the arm64 function
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends qemu-user
      - run: make ${{ matrix.targets }}
