package main

import (
	"time"

	"hasp/internal/domain/access/casefile"
)

type decideCommand struct{}

func (decideCommand) Run(in *invocation) error { return casefile.Run(in.stdin, in.stdout, time.Now()) }
