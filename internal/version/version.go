// Package version reports the tagbench version, for --version and for the provenance of results.
package version

import (
	"cmp"
	"runtime/debug"
	"sync"
)

// Module is tagbench's module path.
const Module = "github.com/tagbench/tagbench"

// releaseVersion is set by the linker in a release build.
var releaseVersion string

// String returns the release version if set, else the module version in the build information, else "(devel)".
var String = sync.OnceValue(func() string {
	build, _ := debug.ReadBuildInfo()
	return cmp.Or(releaseVersion, findModuleVersion(build), "(devel)")
})

// findModuleVersion returns the version of Module in build, where it is the main module or a dependency.
func findModuleVersion(build *debug.BuildInfo) string {
	if build == nil {
		return ""
	}
	for _, module := range append([]*debug.Module{&build.Main}, build.Deps...) {
		if module.Path == Module {
			return cmp.Or(module.Replace, module).Version
		}
	}
	return ""
}
