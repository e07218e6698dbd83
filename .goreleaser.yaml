# Makes the files of a release in dist. CONTRIBUTING.md says how to try it, and test/release checks the result.
version: 2
project_name: rtsearch

env:
  # rtsearch reads source with the parser of the Go that built it, so this has to be the newest stable release.
  - GOTOOLCHAIN=go1.27.3
  - CGO_ENABLED=0

before:
  # With the flag of the builds below, the packages are compiled once.
  hooks:
    - go run -trimpath ./scripts/manual .cache/release {{ .Version }} {{ .CommitDate }}
    - go run ./scripts/notices -o .cache/release/NOTICES.txt linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
    - npm --prefix ide-plugin ci --no-audit --no-fund

builds:
  - main: ./cmd/rtsearch
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [exp.winarm64] # Without it, Delve has no debugger for windows/arm64.
    ldflags: -s -w -X github.com/rtsearch/rtsearch/internal/cli.release=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: >-
        node ide-plugin/build.mjs --platform {{ .Os }}/{{ .Arch }} --binary "{{ .Path }}" --version {{ .Version }}
        --output dist/rtsearch_{{ .Version }}_{{ .Os }}_{{ .Arch }}.vsix

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: .cache/release/NOTICES.txt, strip_parent: true }
      - { src: .cache/release/man/*, dst: man, strip_parent: true }
      - { src: .cache/release/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb, rpm]
    maintainer: The rtsearch authors
    homepage: https://github.com/rtsearch/rtsearch
    license: Apache-2.0
    section: devel
    description: |-
      Ctrl+F for a running Go program
      rtsearch names the line behind a text that a Go program has shown,
      and pauses the program where that text appears. It needs the go command.
    contents:
      - { src: .cache/release/man/rtsearch.1.gz, dst: /usr/share/man/man1/rtsearch.1.gz }
      - { src: .cache/release/completions/rtsearch.bash, dst: /usr/share/bash-completion/completions/rtsearch }
      - { src: .cache/release/completions/rtsearch.fish, dst: /usr/share/fish/vendor_completions.d/rtsearch.fish }
      - { packager: deb, src: .cache/release/completions/_rtsearch, dst: /usr/share/zsh/vendor-completions/_rtsearch }
      - { packager: deb, src: LICENSE, dst: /usr/share/doc/rtsearch/copyright }
      - { packager: deb, src: .cache/release/NOTICES.txt, dst: /usr/share/doc/rtsearch/NOTICES.txt }
      - { packager: rpm, src: .cache/release/completions/_rtsearch, dst: /usr/share/zsh/site-functions/_rtsearch }
      - { packager: rpm, type: dir, dst: /usr/share/licenses/rtsearch }
      - { packager: rpm, type: license, src: LICENSE, dst: /usr/share/licenses/rtsearch/LICENSE }
      - { packager: rpm, type: license, src: .cache/release/NOTICES.txt, dst: /usr/share/licenses/rtsearch/NOTICES.txt }

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.vsix

changelog:
  disable: true

release:
  github: { owner: rtsearch, name: rtsearch }
  draft: true
  prerelease: auto
  header: See [the changelog](https://github.com/rtsearch/rtsearch/blob/{{ .Tag }}/CHANGELOG.md) and [how to install](https://github.com/rtsearch/rtsearch/blob/{{ .Tag }}/docs/install.md).
  extra_files:
    - glob: dist/*.vsix
