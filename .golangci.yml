version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way: cmd → web → services → store → access.
    depguard:
      rules:
        engine:
          files: ["**/internal/domain/access/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, hasp/internal/base/civil, hasp/internal/base/money]
        store:
          files: ["**/internal/store/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: hasp/, desc: "the store knows only the engine and value types"}
          allow: &values
            - hasp/internal/domain/access
            - hasp/internal/base/civil
            - hasp/internal/base/contact
            - hasp/internal/domain/fact
            - hasp/internal/base/fault
            - hasp/internal/domain/forecast
            - hasp/internal/base/money
            - hasp/internal/domain/rent$
            - hasp/internal/store
            - hasp/internal/base/text
            - hasp/migrations
        apply:
          files: ["**/internal/apply/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: hasp/, desc: "the apply line imports only the store and pure packages"}
          allow: *values
        connectors:
          files: ["**/internal/source/pms/**", "!$test"]
          deny:
            - {pkg: hasp/internal/domain/access, desc: "a connector knows nothing of the engine"}
            - {pkg: hasp/internal/apply, desc: "a connector knows nothing of the database"}
            - {pkg: hasp/internal/store, desc: "a connector knows nothing of the database"}
        services:
          files: ["**/internal/**", "!$test"]
          deny:
            - {pkg: hasp/web, desc: "services do not know HTTP front ends"}
            - {pkg: hasp/views, desc: "services do not render"}
        views:
          files: ["**/views/**", "!$test"]
          deny:
            - {pkg: hasp/web, desc: "views take typed data from handlers"}
            - {pkg: database/sql, desc: "views hold no SQL"}
        sql:
          files: ["$all", "!**/internal/store/**", "!$test"]
          deny:
            - {pkg: modernc.org/sqlite, desc: "all SQL is in the store"}
            - {pkg: github.com/jackc/pgx, desc: "all SQL is in the store"}
  exclusions:
    generated: lax
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [hasp]
