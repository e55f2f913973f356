version: "2"
run:
  build-tags: [cluster]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, usestdlibvars]
  disable: [govet] # .ci/run runs go vet itself
  exclusions:
    presets: [std-error-handling]
    generated: disable # so that depguard sees what templates import
    rules:
      - path: _templ\.go$
        linters: [errcheck, gocritic, ineffassign, misspell, revive, staticcheck, unconvert, unparam, unused]
  settings:
    depguard:
      # Each rule lists the packages of ours that a folder may import. A name that ends in $ has no subpackages.
      rules:
        text:
          files: ["${base-path}/memory/text/**", "${base-path}/memory/conversation/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory/text]
          deny: [{pkg: memplay, desc: imports point inward}]
        core:
          files: ["${base-path}/memory/*.go", "!$test"]
          list-mode: lax
          allow: [memplay/memory/conversation, memplay/memory/text]
          deny: [{pkg: memplay, desc: imports point inward}]
        policy:
          files: ["${base-path}/memory/policy/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model/modeltable]
          deny: [{pkg: memplay, desc: imports point inward}]
        model:
          files: ["${base-path}/memory/model/**", "${base-path}/memory/codegen/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model, memplay/memory/codegen]
          deny: [{pkg: memplay, desc: imports point inward}]
        cost:
          files: ["${base-path}/memory/cost/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model]
          deny: [{pkg: memplay, desc: imports point inward}]
        formats:
          files: ["${base-path}/memory/formats/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model, memplay/memory/cost, memplay/memory/formats]
          deny: [{pkg: memplay, desc: imports point inward}]
        command:
          files: ["${base-path}/memory/command/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/model/modeltable, memplay/memory/formats]
          deny: [{pkg: memplay, desc: imports point inward}]
        chat:
          files: ["${base-path}/memory/chat/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model, memplay/memory/cost, memplay/memory/formats, memplay/memory/chat]
          deny: [{pkg: memplay, desc: imports point inward}]
        lab:
          files: ["${base-path}/memory/lab/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model, memplay/memory/cost, memplay/memory/formats, memplay/memory/chat, memplay/memory/lab]
          deny: [{pkg: memplay, desc: imports point inward}]
        watch:
          files: ["${base-path}/memory/watch/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory$, memplay/memory/conversation, memplay/memory/text, memplay/memory/policy, memplay/memory/model, memplay/memory/cost, memplay/memory/formats, memplay/memory/chat, memplay/memory/watch]
          deny: [{pkg: memplay, desc: imports point inward}]
        workshop:
          files: ["${base-path}/memory/workshop/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory]
          deny: [{pkg: memplay, desc: imports point inward}]
        storage:
          files: ["${base-path}/storage/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory, memplay/storage]
          deny: [{pkg: memplay, desc: imports point inward}]
        views:
          files: ["${base-path}/views/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory, memplay/static, memplay/views]
          deny:
            - {pkg: memplay, desc: imports point inward}
            - {pkg: context, desc: a view draws values that its handler has worked out}
        handlers:
          files: ["${base-path}/handlers/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory, memplay/views]
          deny: [{pkg: memplay, desc: imports point inward}]
        web:
          files: ["${base-path}/web/**", "!$test"]
          list-mode: lax
          allow: [memplay/memory, memplay/static, memplay/handlers, memplay/web]
          deny: [{pkg: memplay, desc: imports point inward}]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
