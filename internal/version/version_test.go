package version

import (
	"runtime/debug"
	"testing"
)

func TestFindModuleVersionIgnoresOtherModules(t *testing.T) {
	other := debug.Module{Path: "example.org/study", Version: "v9.0.0"}
	for expected, build := range map[string]*debug.BuildInfo{
		"v1.2.3": {Main: debug.Module{Path: Module, Version: "v1.2.3"}},
		"v1.2.4": {Main: other, Deps: []*debug.Module{{Path: Module, Version: "v1.2.4"}}},
		"(devel)": {Main: other, Deps: []*debug.Module{
			{Path: Module, Version: "v1.2.4", Replace: &debug.Module{Version: "(devel)"}},
		}},
		"": nil,
	} {
		if got := findModuleVersion(build); got != expected {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}
