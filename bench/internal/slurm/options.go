package slurm

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Request is the resource request of each task. Empty fields take the site's defaults.
type Request struct {
	Partition, Account string
	// Time is a time limit in sbatch's syntax, such as 4:00:00.
	Time   string
	Cores  int
	Memory int64
	// Extra lists additional sbatch arguments. They take precedence over the other
	// fields, which take precedence over sbatch's environment variables.
	Extra []string
}

// option is one sbatch option of Request.Extra.
type option struct {
	// name is the full long name of one of knownOptions, and otherwise empty.
	name, value string
	arguments   []string
}

// knownOptions are the sbatch options that interact with the options of a Job. sbatch accepts
// any unambiguous prefix of a long name; minPrefix is the shortest.
var knownOptions = []struct{ name, minPrefix, letter string }{
	{"array", "ar", "a"},
	{"clusters", "cluster", "M"},
	{"cpus-per-gpu", "cpus-per-g", ""},
	{"cpus-per-task", "cpus-per-t", "c"},
	{"dependency", "dep", "d"},
	{"job-name", "j", "J"},
	{"mem", "mem", ""},
	{"mem-per-cpu", "mem-per-c", ""},
	{"mem-per-gpu", "mem-per-g", ""},
	{"quiet", "qu", "Q"},
	{"test-only", "te", ""},
	{"tres-per-task", "tres-p", ""},
	{"wrap", "wr", ""},
}

// flagLetters are the short options without a value, which may be combined as in -Hv.
const flagLetters = "hHOQsvVW"

// parseOptions splits arguments as getopt_long does.
func parseOptions(arguments []string) []option {
	var options []option
	for len(arguments) > 0 {
		argument := arguments[0]
		arguments = arguments[1:]
		if len(argument) > 2 && argument[0] == '-' && strings.Contains(flagLetters, argument[1:2]) {
			arguments = slices.Concat([]string{"-" + argument[2:]}, arguments)
			argument = argument[:2]
		}
		parsed, hasValue := parseOption(argument)
		// The script comes from standard input, so any other argument is an option value.
		if !hasValue && len(arguments) > 0 && !strings.HasPrefix(arguments[0], "-") {
			parsed.value = arguments[0]
			parsed.arguments = append(parsed.arguments, parsed.value)
			arguments = arguments[1:]
		}
		options = append(options, parsed)
	}
	return options
}

func parseOption(argument string) (parsed option, hasValue bool) {
	parsed.arguments = []string{argument}
	var prefix, letter string
	if long, isLong := strings.CutPrefix(argument, "--"); isLong {
		prefix, parsed.value, hasValue = strings.Cut(long, "=")
	} else if len(argument) > 1 && argument[0] == '-' {
		letter = argument[1:2]
		parsed.value = strings.TrimSpace(argument[2:])
		hasValue = parsed.value != ""
	}
	for _, known := range knownOptions {
		abbreviates := strings.HasPrefix(prefix, known.minPrefix) && strings.HasPrefix(known.name, prefix)
		if abbreviates || letter != "" && letter == known.letter {
			parsed.name = known.name
		}
	}
	return parsed, hasValue
}

// findOption returns the value of the last option in Extra with one of the names.
func (r Request) findOption(names ...string) (value string, found bool) {
	for _, parsed := range slices.Backward(parseOptions(r.Extra)) {
		if slices.Contains(names, parsed.name) {
			return parsed.value, true
		}
	}
	return "", false
}

// Validate rejects the options in Extra that would run tasks other than those of the Job.
func (r Request) Validate() error {
	for _, parsed := range parseOptions(r.Extra) {
		var reason string
		switch {
		case parsed.name == "array":
			reason = "the array indices are set by the study's tasks"
		case parsed.name == "wrap":
			reason = "it would replace the task's command"
		case parsed.name == "test-only":
			reason = "it returns no job ID for dependencies"
		case parsed.name == "dependency" && strings.Contains(parsed.value, "?"):
			reason = `Slurm cannot combine "?" with the dependencies between the study's jobs`
		case parsed.name == "clusters" && parsed.value == "":
			reason = "the cluster list is empty"
		case slices.Contains(parsed.arguments, ":"):
			reason = "heterogeneous jobs are not supported"
		default:
			continue
		}
		return fmt.Errorf("unsupported sbatch option %q: %s", strings.Join(parsed.arguments, " "), reason)
	}
	return nil
}

// OverridesMemory reports whether Extra or, without Memory, the environment
// sets the memory of a task. Slurm's three memory options are mutually exclusive.
func (r Request) OverridesMemory() bool {
	_, found := r.findOption("mem", "mem-per-cpu", "mem-per-gpu")
	inEnvironment := slices.ContainsFunc([]string{"SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU"},
		func(variable string) bool { return os.Getenv(variable) != "" })
	return found || r.Memory == 0 && inEnvironment
}

// overridesCores reports whether Extra or, without Cores, the environment has an
// option that excludes --cpus-per-task.
func (r Request) overridesCores() bool {
	_, perGPU := r.findOption("cpus-per-gpu")
	resources, _ := r.findOption("tres-per-task")
	if r.Cores == 0 {
		perGPU = perGPU || os.Getenv("SBATCH_CPUS_PER_GPU") != ""
		resources += os.Getenv("SBATCH_TRES_PER_TASK")
	}
	return perGPU || strings.Contains(strings.ToLower(resources), "cpu")
}

// CoreCount returns the --cpus-per-task of Extra, or else Cores.
func (r Request) CoreCount() int {
	value, _ := r.findOption("cpus-per-task")
	if count, err := strconv.Atoi(value); err == nil && count > 0 {
		return count
	}
	return r.Cores
}
