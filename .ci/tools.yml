# The programs that "make lint" runs, for micromamba.
name: tools
channels: [conda-forge]
dependencies:
  - actionlint=1.7.12
  - aws-sam-translator=1.108.0
  - cfn-lint=1.47.1
  - golangci-lint=2.12.2
