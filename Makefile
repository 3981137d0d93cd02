# The constructs build the function with the same settings, in cdk/build.go.
GO_BUILD := CGO_ENABLED=0 go build -trimpath -buildvcs=false
BUILD_FUNCTION := GOOS=linux GOARCH=arm64 GOARM64=v8.0 $(GO_BUILD) -tags=lambda.norpc -ldflags='-s -w'

# A Python that has cfn-lint, which brings the SAM translator.
PYTHON ?= python3
DIST ?= dist
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64

.PHONY: demo test lint generate bench dist build-ProviderFunction

demo:
	@go run ./test/demo

# The tests build apps outside the checkout with these flags too, to compile CDK only once.
test:
	go test -race -trimpath -timeout 45m ./...

lint:
	golangci-lint run
	$(PYTHON) .ci/lint_templates.py

generate:
	go run ./internal/provider/generate

bench:
	go run -trimpath ./test/bench

dist:
	mkdir -p "$(DIST)"
	$(BUILD_FUNCTION) -o build/arm64/bootstrap ./lambda
	go run github.com/aws/aws-lambda-go/cmd/build-lambda-zip -o "$(DIST)/function.zip" build/arm64/bootstrap
	sed -e '/BuildMethod/d' -e 's/CodeUri: \./CodeUri: function.zip/' template.yaml > "$(DIST)/template.yaml"
	cp stackset.yaml "$(DIST)"
	set -e; for platform in $(PLATFORMS); do \
		export GOOS=$${platform%-*} GOARCH=$${platform#*-}; \
		$(GO_BUILD) -ldflags='-s -w -X github.com/ensureslr/ensure-slr/internal/cli.version=$(VERSION)' -o "$(DIST)/slr-$$platform$$(go env GOEXE)" ./cmd/slr; \
	done
	cd "$(DIST)" && shasum -a 256 function.zip *.yaml slr-* > SHA256SUMS

# "sam build" runs this.
build-ProviderFunction:
	$(BUILD_FUNCTION) -o "$(ARTIFACTS_DIR)/bootstrap" ./lambda
