version: "2"

run:
  timeout: 30m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - godot
    - intrange
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, text: "^stringsbuilder:"} # a few lines of a template read better with +=
  settings:
    revive:
      enable-default-rules: true
    # Which package may import which. docs/architecture.md draws this.
    depguard:
      rules:
        role:
          files: ["**/internal/role/*.go", "!$test"]
          allow: [$gostd, github.com/agnivade/levenshtein]
        template:
          files: ["**/internal/template/*.go", "!$test"]
          allow: [$gostd, go.yaml.in/yaml, golang.org/x/text]
        check:
          files: ["**/internal/check/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ensureslr/ensure-slr/internal/role
            - github.com/ensureslr/ensure-slr/internal/template
        ensure:
          files: ["**/internal/ensure/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/aws/aws-sdk-go-v2
            - github.com/aws/smithy-go
            - github.com/cenkalti/backoff
            - golang.org/x/sync
            - github.com/ensureslr/ensure-slr/internal/role
        respond:
          files: ["**/internal/respond/*.go", "!$test"]
          allow: [$gostd, github.com/aws/aws-lambda-go, github.com/cenkalti/backoff]
        resource:
          files: ["**/internal/resource/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/aws/aws-lambda-go
            - github.com/ensureslr/ensure-slr/internal/ensure
            - github.com/ensureslr/ensure-slr/internal/respond
            - github.com/ensureslr/ensure-slr/internal/role
        programs:
          files: ["**/lambda/*.go", "**/cmd/slr/*.go"]
          deny:
            - {pkg: github.com/aws/aws-cdk-go, desc: only the cdk package links CDK}
            - {pkg: github.com/aws/jsii-runtime-go, desc: only the cdk package links jsii}
            - {pkg: github.com/ensureslr/ensure-slr/cdk, desc: it links CDK}
        fakes:
          files: ["**/internal/testbed/fake*/*.go"]
          allow: # The fakes share no logic with the product.
            - $gostd
            - go.yaml.in/yaml
            - github.com/ensureslr/ensure-slr/internal/testbed

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/ensureslr/ensure-slr]
