name: Release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        script: [test, package, windows]
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - name: Check that the tag is the program's version
        run: |
          grep -F "project(sluice VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
          grep -Fx "## ${GITHUB_REF_NAME#v}" CHANGELOG.md
      - if: matrix.script == 'package'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/${{ matrix.script }}.sh
      - if: matrix.script != 'test'
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.script }}
          path: build/packages/*
          if-no-files-found: error

  image:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: build/packages
      - name: Build the image, and run its demo on a CPU driver
        run: |
          version=${GITHUB_REF_NAME#v}
          docker build -f packaging/farm/Containerfile -t "sluice:$version" build/packages
          docker build -f packaging/farm/Containerfile -t sluice:cpu --build-arg DRIVERS=pocl-opencl-icd build/packages
          docker run --rm sluice:cpu demo -a sha256d --shares 2
          docker save -o "sluice-$version-image.tar" "sluice:$version"
          xz "sluice-$version-image.tar"
      - uses: actions/upload-artifact@v4
        with:
          name: image
          path: sluice-*-image.tar.xz
          if-no-files-found: error

  publish:
    needs: image
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum sluice* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes sluice* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
