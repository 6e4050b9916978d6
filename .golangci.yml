version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, misspell, nilerr, nolintlint, unconvert, unparam]
  settings:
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
        # The import order. Each row of docs/architecture.md may import those below it, and nothing else of tfdev's.
        ui:
          files: ["**/internal/ui/*.go", "!$test"]
          list-mode: lax
          deny: &tfdev [{pkg: github.com/tfdev/tfdev, desc: it is not below this package}]
          allow:
            - github.com/tfdev/tfdev/internal/proc
            - github.com/tfdev/tfdev/internal/report
        capabilities:
          files: ["**/internal/{loop,check,release,importer,pulumi,doctor,debug,acctest,mirror}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build
            - github.com/tfdev/tfdev/internal/cycle
            - github.com/tfdev/tfdev/internal/diagnose
            - github.com/tfdev/tfdev/internal/docs
            - github.com/tfdev/tfdev/internal/engine
            - github.com/tfdev/tfdev/internal/git
            - github.com/tfdev/tfdev/internal/locate
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/proc
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/schema
            - github.com/tfdev/tfdev/internal/tfconf
            - github.com/tfdev/tfdev/internal/tfstate
            - github.com/tfdev/tfdev/internal/watch
            - github.com/tfdev/tfdev/internal/workspace
        cycle-hook:
          files: ["**/internal/{cycle,hook}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build
            - github.com/tfdev/tfdev/internal/engine
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/proc
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/tfconf
            - github.com/tfdev/tfdev/internal/tfstate
            - github.com/tfdev/tfdev/internal/workspace
            - github.com/tfdev/tfdev/testenv
        workspace:
          files: ["**/internal/workspace/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build
            - github.com/tfdev/tfdev/internal/diagnose
            - github.com/tfdev/tfdev/internal/engine
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/schema
            - github.com/tfdev/tfdev/internal/tfconf
            - github.com/tfdev/tfdev/internal/tfstate
            - github.com/tfdev/tfdev/testenv
        docs:
          files: ["**/internal/docs/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/engine
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/proc
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/schema
        schema:
          files: ["**/internal/schema/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/build
            - github.com/tfdev/tfdev/internal/engine
            - github.com/tfdev/tfdev/internal/git
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
        diagnose:
          files: ["**/internal/diagnose/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/engine
            - github.com/tfdev/tfdev/internal/locate
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/tfconf
        locate-build-watch:
          files: ["**/internal/{locate,build,watch}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/proc
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
        engine:
          files: ["**/internal/engine/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/plugin
            - github.com/tfdev/tfdev/internal/proc
            - github.com/tfdev/tfdev/internal/project
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/tfconf
        project-plugin:
          files: ["**/internal/{project,plugin}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/git
            - github.com/tfdev/tfdev/internal/report
            - github.com/tfdev/tfdev/internal/tfconf
        public:
          files: ["**/{scaffold,testenv}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/git
            - github.com/tfdev/tfdev/internal/private
            - github.com/tfdev/tfdev/internal/tfconf
            - github.com/tfdev/tfdev/internal/tfstate
        tfconf-tfstate:
          files: ["**/internal/{tfconf,tfstate}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
          allow:
            - github.com/tfdev/tfdev/internal/report
        report-private-proc-git:
          files: ["**/internal/{report,private,proc,git}/*.go", "!$test"]
          list-mode: lax
          deny: *tfdev
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: ^(bench/|cmd/root\.go), linters: [forbidigo]}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
