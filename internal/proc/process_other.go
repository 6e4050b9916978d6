//go:build unix && !linux && !darwin

package proc

import "errors"

func inspect(int) (process, error) {
	return process{}, errors.New("tfdev can follow a process only on Linux, macOS and Windows")
}

func processes() []process { return nil }

func executable(int) string { return "" }
