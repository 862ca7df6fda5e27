# Only Go is needed for demo, run and test. Pass flags with ARGS, or with TESTFLAGS to the tests.
.PHONY: demo run test test-postgres bench bench-fleet generate lint dist fixture

demo:
	go run ./cmd/hasp demo $(ARGS)

run:
	go run ./cmd/hasp serve $(ARGS)

test:
	go test $(TESTFLAGS) ./...

# Every suite that uses a database, on a throw-away PostgreSQL server. The limits keep within its connections.
test-postgres:
	.ci/with-postgres go test -count=1 -p 4 -parallel 4 $(TESTFLAGS) \
		$$(go list -test -f '{{.ImportPath}} {{.Deps}}' ./... | sed -n 's/\.test .*storetest.*//p')

# The speed targets. docs/performance.md gives the method, and the settings for a smaller run.
bench:
	go test ./e2e/bench -run '^$$' -bench . -benchtime 1x -timeout 0

bench-fleet:
	HASP_BENCH_FLEET=$(or $(LOCATIONS),3000) go test ./e2e/bench -run '^$$' -bench Fleet -benchtime 1x -timeout 0

generate:
	go tool templ generate -path views -log-level warn

lint:
	golangci-lint run

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# Static archives and their checksums, in dist/. Needs tar, zip and shasum or sha256sum.
dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=hasp-$(VERSION)-$$os-$$arch; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o dist/$$name/ ./cmd/hasp; \
		cp -R docs $(wildcard README.md LICENSE*) dist/$$name/; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) hasp-* > SHA256SUMS

# Keeps a database made by this version, which every later one must open: make fixture RELEASE=v0.3.0
fixture:
	go test -count=1 ./e2e/upgrade -run TestRecordRelease -release '$(or $(RELEASE),$(error name the release, as in make fixture RELEASE=v0.3.0))'
