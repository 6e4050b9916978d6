version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, lll, misspell, nilerr, nolintlint, unconvert, unparam]
  settings:
    lll: {line-length: 120}
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.Std(out|err))$
          msg: only package ui prints
    depguard:
      rules:
        viper:
          files: ["!**/internal/project/*.go"]
          deny: [{pkg: github.com/spf13/viper, desc: only package project reads the settings}]
        terraform-exec:
          files: ["!**/internal/{engine,workspace,debug}/*.go"]
          deny: [{pkg: github.com/hashicorp/terraform-exec, desc: only package engine runs the engine}]
        # The import order. Each row of docs/architecture.md may import only from the rows below it.
        ui:
          files: ["**/internal/ui/*.go", "!$test"]
          list-mode: lax
          deny: &tfdev [{pkg: github.com/tfdev/tfdev, desc: it is not below this package}]
          allow:
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/report$
        capabilities:
          files: ["**/internal/{loop,check,release,importer,pulumi,doctor,debug,acctest,mirror,status}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/check/against$
            - github.com/tfdev/tfdev/internal/check/deep$
            - github.com/tfdev/tfdev/internal/check/delta$
            - github.com/tfdev/tfdev/internal/check/finding$
            - github.com/tfdev/tfdev/internal/check/lab$
            - github.com/tfdev/tfdev/internal/check/probe$
            - github.com/tfdev/tfdev/internal/cycle$
            - github.com/tfdev/tfdev/internal/diagnose$
            - github.com/tfdev/tfdev/internal/docs$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/example$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/ledger$
            - github.com/tfdev/tfdev/internal/locate$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/pulumi/packaging$
            - github.com/tfdev/tfdev/internal/reach$
            - github.com/tfdev/tfdev/internal/release/asset$
            - github.com/tfdev/tfdev/internal/release/github$
            - github.com/tfdev/tfdev/internal/release/recipe$
            - github.com/tfdev/tfdev/internal/release/rules$
            - github.com/tfdev/tfdev/internal/release/signing$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/secret$
            - github.com/tfdev/tfdev/internal/service$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/internal/toolset$
            - github.com/tfdev/tfdev/internal/watch$
            - github.com/tfdev/tfdev/internal/workspace$
        migrate-upgrader:
          files: ["**/internal/{migrate,upgrader}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/codebase$
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/gen$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/gocode$
            - github.com/tfdev/tfdev/internal/migrate/gotool$
            - github.com/tfdev/tfdev/internal/migrate/port$
            - github.com/tfdev/tfdev/internal/migrate/sdk$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
            - github.com/tfdev/tfdev/internal/toolset$
        generate:
          files: ["**/internal/generate/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/apifile$
            - github.com/tfdev/tfdev/internal/apigen$
            - github.com/tfdev/tfdev/internal/check/probe$
            - github.com/tfdev/tfdev/internal/codebase$
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/gen$
            - github.com/tfdev/tfdev/internal/infer$
            - github.com/tfdev/tfdev/internal/learn$
            - github.com/tfdev/tfdev/internal/merge$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/openapi$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
        learn-apigen:
          files: ["**/internal/{learn,apigen}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/apifile$
            - github.com/tfdev/tfdev/internal/check/delta$
            - github.com/tfdev/tfdev/internal/check/finding$
            - github.com/tfdev/tfdev/internal/check/probe$
            - github.com/tfdev/tfdev/internal/infer$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/tfstate$
        infer:
          files: ["**/internal/infer/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/apifile$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/openapi$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/tfconf$
        apifile-openapi-merge:
          files: ["**/internal/{apifile,openapi,merge}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
        port:
          files: ["**/internal/migrate/port/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/gocode$
            - github.com/tfdev/tfdev/internal/migrate/sdk$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
        sdk:
          files: ["**/internal/migrate/sdk/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/gocode$
            - github.com/tfdev/tfdev/internal/migrate/gotool$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
        gotool:
          files: ["**/internal/migrate/gotool/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
        against:
          files: ["**/internal/check/against/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/check/deep$
            - github.com/tfdev/tfdev/internal/check/delta$
            - github.com/tfdev/tfdev/internal/check/finding$
            - github.com/tfdev/tfdev/internal/check/lab$
            - github.com/tfdev/tfdev/internal/check/probe$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/internal/toolset$
            - github.com/tfdev/tfdev/internal/workspace$
        deep:
          files: ["**/internal/check/deep/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/check/delta$
            - github.com/tfdev/tfdev/internal/check/finding$
            - github.com/tfdev/tfdev/internal/check/lab$
            - github.com/tfdev/tfdev/internal/check/probe$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/example$
            - github.com/tfdev/tfdev/internal/locate$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/internal/workspace$
        lab:
          files: ["**/internal/check/lab/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/check/delta$
            - github.com/tfdev/tfdev/internal/check/finding$
            - github.com/tfdev/tfdev/internal/check/probe$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/locate$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/internal/toolset$
            - github.com/tfdev/tfdev/internal/workspace$
        delta-probe:
          files: ["**/internal/{check/delta,check/probe}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/check/finding$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
        finding:
          files: ["**/internal/check/finding/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/locate$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
        recipe-rules-github:
          files: ["**/internal/{release/recipe,release/rules,release/github}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/release/asset$
            - github.com/tfdev/tfdev/internal/release/signing$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
        packaging:
          files: ["**/internal/pulumi/packaging/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/textfile$
        asset-signing:
          files: ["**/internal/{release/asset,release/signing}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
        cycle-service:
          files: ["**/internal/{cycle,service}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/secret$
            - github.com/tfdev/tfdev/internal/store$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/internal/toolset$
            - github.com/tfdev/tfdev/internal/workspace$
        workspace:
          files: ["**/internal/workspace/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/diagnose$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/example$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/ledger$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/sandbox$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/secret$
            - github.com/tfdev/tfdev/internal/store$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/internal/toolset$
            - github.com/tfdev/tfdev/testenv$
        toolset-store:
          files: ["**/internal/{toolset,store}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/diagnose$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/ledger$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/sandbox$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/secret$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/testenv$
        docs-secret-sandbox:
          files: ["**/internal/{docs,secret,sandbox}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/example$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/schema$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
            - github.com/tfdev/tfdev/testenv$
        schema-example:
          files: ["**/internal/{schema,example}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build$
            - github.com/tfdev/tfdev/internal/diagnose$
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
        diagnose:
          files: ["**/internal/diagnose/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/engine$
            - github.com/tfdev/tfdev/internal/locate$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
            - github.com/tfdev/tfdev/internal/tfconf$
        build-watch-locate:
          files: ["**/internal/{build,watch,locate}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/reach$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
        engine:
          files: ["**/internal/engine/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/plugin$
            - github.com/tfdev/tfdev/internal/proc$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
        scaffold:
          files: ["**/scaffold/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/codebase$
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/gen$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/rename$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/spec$
        gen-rename:
          files: ["**/internal/{gen,rename}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/codebase$
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/gocode$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/self$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
            - github.com/tfdev/tfdev/internal/tfconf$
        gocode:
          files: ["**/internal/gocode/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/codebase$
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/spec$
        codebase:
          files: ["**/internal/codebase/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/edit$
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/project$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/tfconf$
        project-plugin:
          files: ["**/internal/{project,plugin}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/git$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/source$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
        ledger-testenv:
          files: ["**/internal/ledger/*.go", "**/testenv/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
            - github.com/tfdev/tfdev/internal/tfconf$
            - github.com/tfdev/tfdev/internal/tfstate$
        source-edit:
          files: ["**/internal/{source,edit}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/private$
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/spec$
            - github.com/tfdev/tfdev/internal/textfile$
        spec:
          files: ["**/internal/spec/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/naming$
            - github.com/tfdev/tfdev/internal/report$
        naming-tfconf-tfstate:
          files: ["**/internal/{naming,tfconf,tfstate}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/report$
            - github.com/tfdev/tfdev/internal/textfile$
        report-private-proc-git:
          files: ["**/internal/{report,private,proc,git}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/textfile$
        textfile-self-reach:
          files: ["**/internal/{textfile,self,reach}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: ^(bench/|cmd/root\.go), linters: [forbidigo]}
      # A struct tag cannot be broken.
      - {source: '`mapstructure:"', linters: [lll]}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
