package main

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// version is set by make dist.
var version string

type versionCommand struct{}

// Run prints the release's version, or else the one that Go stamped from the repository's tag or commit.
func (versionCommand) Run(in *invocation) error {
	stamped := "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok {
		stamped = build.Main.Version
	}
	return in.println("hasp", cmp.Or(version, stamped), runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
}
