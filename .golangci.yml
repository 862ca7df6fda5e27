version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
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
    # Each folder imports only those under it. docs/architecture.md has the order.
    depguard:
      rules:
        base:
          files: ["**/internal/base/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: &others [{pkg: hasp/, desc: "a folder imports only those under it"}]
          allow: [hasp/internal/base]
        domain:
          files: ["**/internal/domain/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain]
        explain:
          files: ["**/internal/explain/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain]
        store:
          files: ["**/internal/store/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/migrations]
        apply:
          files: ["**/internal/apply/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops/jobs/jobargs]
        ops:
          files: ["**/internal/ops/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops]
        identity:
          files: ["**/internal/identity/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops, hasp/internal/identity]
        source:
          files: ["**/internal/source/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops, hasp/internal/identity, hasp/internal/source]
        manage:
          files: ["**/internal/manage/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops, hasp/internal/identity, hasp/internal/manage]
        report:
          files: ["**/internal/report/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops, hasp/internal/identity, hasp/internal/report]
        deliver:
          files: ["**/internal/deliver/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/apply, hasp/internal/ops, hasp/internal/identity, hasp/internal/deliver]
        app:
          files: ["**/internal/app/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/base, hasp/internal/domain, hasp/internal/explain, hasp/internal/store, hasp/internal/ops, hasp/internal/identity, hasp/internal/source, hasp/internal/manage, hasp/internal/report, hasp/internal/deliver, hasp/internal/app]
        demo:
          files: ["**/internal/demo/**", "!$test", "!**/*test/*.go"]
          list-mode: lax
          deny: *others
          allow: [hasp/internal/]
        engine:
          files: ["**/internal/domain/access/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, hasp/internal/base/civil, hasp/internal/base/money]
        connectors:
          files: ["**/internal/source/pms/**", "!$test"]
          deny:
            - {pkg: hasp/internal/domain/access, desc: "a connector knows nothing of the engine"}
            - {pkg: hasp/internal/apply, desc: "a connector knows nothing of the database"}
            - {pkg: hasp/internal/store, desc: "a connector knows nothing of the database"}
        reports:
          files: ["**/internal/report/**", "!$test"]
          deny:
            - {pkg: hasp/internal/apply, desc: "a report changes no facts"}
        views:
          files: ["**/views/**", "!$test"]
          deny:
            - {pkg: hasp/web, desc: "views take typed data from handlers"}
            - {pkg: hasp/internal/store, desc: "views take typed data from handlers"}
            - {pkg: hasp/internal/apply, desc: "views run no rules"}
        sql:
          files: ["$all", "!**/internal/store/**", "!$test"]
          deny:
            - {pkg: modernc.org/sqlite, desc: "all SQL is in the store"}
            - {pkg: github.com/jackc/pgx, desc: "all SQL is in the store"}
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^store\.FactWriter$', msg: "only the apply line writes facts and decisions"}
        - {pattern: '^store\.(Tx|Reading|Writing|DB\.(Read|Write|WriteBulk|DryRun))$', msg: "handlers hold no transaction"}
  exclusions:
    generated: disable # or the views' imports would go unchecked
    presets: [std-error-handling]
    rules:
      - {path: _templ\.go$, linters: [errcheck, errorlint, exhaustive, gocritic, ineffassign, misspell, nilerr, revive, staticcheck, unconvert, unparam, unused]}
      - {path: ^internal/apply/, linters: [forbidigo]}
      - {path: _test\.go$, linters: [forbidigo]}
      - {path-except: ^web/, text: handlers hold no transaction}

formatters:
  enable: [gofmt, goimports]
  exclusions:
    paths: [_templ\.go$]
  settings:
    goimports:
      local-prefixes: [hasp]
