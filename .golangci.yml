version: "2"

run:
  build-tags: [desktop, production, webkit2_41]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        domain:
          files: ["**/backend/memory/*.go"]
          deny:
            - { pkg: cairn/, desc: memory imports no other Cairn package }
        adapters:
          files:
            - "**/backend/bundle/*.go"
            - "**/backend/connect/**/*.go"
            - "**/backend/curate/**/*.go"
            - "**/backend/echo/*.go"
            - "**/backend/home/*.go"
            - "**/backend/index/*.go"
            - "**/backend/ingest/**/*.go"
            - "**/backend/llm/**/*.go"
            - "**/backend/phrase/*.go"
            - "**/backend/recall/*.go"
            - "**/backend/redact/*.go"
            - "**/backend/share/*.go"
            - "**/backend/core/internal/vault/*.go"
          deny:
            - { pkg: cairn/backend/service, desc: imports point inward }
            - { pkg: cairn/backend/api, desc: imports point inward }
            - { pkg: cairn/backend/client, desc: imports point inward }
            - { pkg: cairn/backend/daemon, desc: imports point inward }
            - { pkg: cairn/backend/mcp, desc: imports point inward }
            - { pkg: cairn/backend/cli$, desc: imports point inward }
        service:
          files: ["**/backend/service/*.go"]
          deny:
            - { pkg: cairn/backend/api, desc: imports point inward }
            - { pkg: cairn/backend/client, desc: imports point inward }
            - { pkg: cairn/backend/daemon, desc: imports point inward }
            - { pkg: cairn/backend/mcp, desc: imports point inward }
            - { pkg: cairn/backend/cli$, desc: imports point inward }
        doors:
          files:
            - "**/backend/api/*.go"
            - "**/backend/cli/*.go"
            - "**/backend/client/*.go"
            - "**/backend/loopback/*.go"
            - "**/backend/mcp/*.go"
          deny:
            - { pkg: cairn/backend/core/internal/vault, desc: a door reaches data only through the service and its access check }
            - { pkg: cairn/backend/index, desc: a door reaches data only through the service and its access check }
        headless:
          files: ["**/backend/**/*.go"]
          deny:
            - { pkg: github.com/wailsapp, desc: the command-line binary links no GUI library }
            - { pkg: fyne.io, desc: the command-line binary links no GUI library }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofumpt, gci]
  settings:
    gofumpt:
      module-path: cairn
    gci:
      sections: [standard, default, localmodule]
