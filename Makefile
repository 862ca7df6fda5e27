# Only Go is needed for demo, run and test. Pass flags with ARGS, or with TESTFLAGS to the tests.
.PHONY: demo run test generate lint

demo:
	go run ./cmd/hasp demo $(ARGS)

run:
	go run ./cmd/hasp serve $(ARGS)

test:
	go test $(TESTFLAGS) ./...

# Every suite that uses a database, on a throw-away PostgreSQL server. The limits keep within its connections.
.PHONY: test-postgres
test-postgres:
	.ci/with-postgres go test -count=1 -p 4 -parallel 4 $(TESTFLAGS) \
		$$(go list -test -f '{{.ImportPath}} {{.Deps}}' ./... | sed -n 's/\.test .*storetest.*//p')

generate:
	go tool templ generate -path views -log-level warn

lint:
	golangci-lint run
