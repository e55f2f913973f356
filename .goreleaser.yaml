version: 2
project_name: memplay

before:
  hooks:
    - bash .ci/licences

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]

archives:
  - format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - src: build/licences
        dst: licences

changelog:
  disable: true
