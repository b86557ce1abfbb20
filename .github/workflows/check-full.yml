name: check-full

on:
  schedule:
    - cron: "17 2 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  part:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 355 # a runner ends any job after 360
    strategy:
      fail-fast: false
      matrix:
        part: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - name: Install micromamba, by which the set-up gets an OpenSSL for the provider's tests
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      - run: make check-full PART=${{ matrix.part }}/${{ strategy.job-total }}
