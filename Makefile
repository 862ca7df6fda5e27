# Only Go is needed for demo, run and test. Pass flags with ARGS, or with TESTFLAGS to the tests.
.PHONY: demo run test generate lint

demo:
	go run ./cmd/hasp demo $(ARGS)

run:
	go run ./cmd/hasp serve $(ARGS)

test:
	go test $(TESTFLAGS) ./...

generate:
	go tool templ generate -path views -log-level warn

lint:
	golangci-lint run
