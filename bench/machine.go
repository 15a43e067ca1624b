package bench

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/consensys/gnark"
	"github.com/klauspost/cpuid/v2"
)

// A Machine is what a run was made on.
type Machine struct {
	OS        string `json:"os"`
	Arch      string `json:"arch"`
	Processor string `json:"processor"`
	Cores     int    `json:"cores"`
	Threads   int    `json:"threads"`
	// Kernel is the arithmetic behind our side, such as "avx2".
	Kernel string `json:"kernel"`
}

// A Build is the program that made a run.
type Build struct {
	// Commit ends in "+modified" if the tree had changes. Where Go recorded none,
	// as under "go run", it is the main module's version.
	Commit string `json:"commit"`
	Go     string `json:"go"`
	Gnark  string `json:"gnark"`
}

func thisMachine(kernel string) Machine {
	return Machine{
		OS:        runtime.GOOS,
		Arch:      runtime.GOARCH,
		Processor: cmp.Or(cpuid.CPU.BrandName, "unknown"),
		Cores:     runtime.NumCPU(),
		Threads:   runtime.GOMAXPROCS(0),
		Kernel:    kernel,
	}
}

func thisBuild() Build {
	build := Build{Commit: "unknown", Go: runtime.Version(), Gnark: "v" + gnark.Version.String()}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	// gnark's own constant can lag behind its releases.
	for _, module := range info.Deps {
		if module.Path == "github.com/consensys/gnark" {
			build.Gnark = module.Version
		}
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	build.Commit = cmp.Or(settings["vcs.revision"], info.Main.Version, build.Commit)
	if settings["vcs.modified"] == "true" {
		build.Commit += "+modified"
	}
	return build
}
