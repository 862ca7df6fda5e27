package main

import (
	"runtime"
	"runtime/debug"
)

type versionCommand struct{}

// Run prints the version that Go stamped from the repository's tag or commit.
func (versionCommand) Run(in *invocation) error {
	version := "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	return in.println("hasp", version, runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
}
