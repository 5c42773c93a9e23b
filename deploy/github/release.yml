# Attaches the archive, the .deb and their checksums to each release of Stalemate itself. To switch
# it on, copy this file to .github/workflows/. The tag must be the project's version, as in v0.1.0.
name: release

on:
  release:
    types: [published]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  TAG: ${{ github.event.release.tag_name }}

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v5
      - name: Compare the tag with the version
        run: |
          grep -qF "project(Stalemate VERSION ${TAG#v} " CMakeLists.txt ||
            { echo "::error::The tag $TAG is not the version in CMakeLists.txt"; exit 1; }
      - run: scripts/package packages
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: packages
          if-no-files-found: error

  # On a system that has none of the build's packages.
  try:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - name: Try the archive
        run: |
          tar -xf stalemate-*.tar.gz --strip-components 1
          bin/stalemate run share/stalemate/scenarios
      - name: Try the .deb
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ./stalemate_*.deb
          stalemate run /usr/share/stalemate/scenarios

  attach:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - run: gh release upload "$TAG" ./*.tar.gz ./*.deb SHA256SUMS --clobber --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
