package acctest

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Shard is one of several runs that share the tests. Its zero value is a run of them all.
type Shard struct {
	// Number counts from 1.
	Number, Count int
}

// Set reads I/N. With String and Type, it makes a Shard the value of a flag.
func (s *Shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	number, numberErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if numberErr != nil || countErr != nil || number < 1 || number > count {
		return errors.New("write it as I/N with I from 1 to N, such as 1/4")
	}
	*s = Shard{Number: number, Count: count}
	return nil
}

func (s Shard) String() string {
	if s.isWhole() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Number, s.Count)
}

// Type names the value in a flag's help.
func (Shard) Type() string { return "string" }

func (s Shard) isWhole() bool { return s.Count == 0 }

// deal returns the shard's part of the sorted names. They are dealt in turn, so that the tests of one slow resource,
// whose names are alike, go to different shards.
func (s Shard) deal(names []string) (part []string) {
	for i, name := range names {
		if i%s.Count == s.Number-1 {
			part = append(part, name)
		}
	}
	return part
}
