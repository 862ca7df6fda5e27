.PHONY: test generate lint

test:
	go test ./...

generate:
	go tool templ generate -path views -log-level warn

lint:
	golangci-lint run
