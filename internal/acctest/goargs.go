package acctest

import (
	"slices"
	"strings"
)

// goArgs are the user's arguments for go test, sorted by what they are.
type goArgs struct {
	packages []string
	// flags are each one word, as in -parallel=4. They include those for the test program, after -args.
	flags []string
}

// switches are the flags of go test that take no value.
var switches = []string{
	"a", "artifacts", "asan", "benchmem", "buildvcs", "c", "cover", "failfast", "fullpath", "json", "linkshared",
	"modcacherw", "msan", "n", "race", "short", "trimpath", "v", "work", "x",
}

// readGoArgs tells ./internal/x from a flag's value, as in -coverprofile ./c.out.
func readGoArgs(args []string) (read goArgs) {
	isForProgram := false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") {
			if !isForProgram {
				read.packages = append(read.packages, arg)
			}
			continue
		}
		if flagName(arg) == "args" {
			isForProgram = true
			continue
		}
		awaitsValue := !strings.Contains(arg, "=") && !slices.Contains(switches, flagName(arg))
		if awaitsValue && i+1 < len(args) {
			i++
			arg += "=" + args[i]
		}
		read.flags = append(read.flags, arg)
	}
	return read
}

// flagName returns run for each of -run, --run=X and -test.run.
func flagName(arg string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return strings.TrimPrefix(name, "test.")
}

// only returns the flags that have one of these names.
func (a goArgs) only(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(a.flags), func(flag string) bool {
		return !slices.Contains(names, flagName(flag))
	})
}
