# The hooks for https://pre-commit.com. docs/ci.md shows how to use them.

- id: slr-check
  name: slr check
  description: Find mistakes with IAM service-linked roles in CloudFormation and SAM templates.
  language: golang
  entry: slr check --changed
  files: \.(ya?ml|json|template)$
  require_serial: true # slr uses all cores itself, and reads the repository once.

- id: slr-check-installed
  name: slr check
  description: The same as slr-check, but with the slr that is on your PATH.
  language: system
  entry: slr check --changed
  files: \.(ya?ml|json|template)$
  require_serial: true
