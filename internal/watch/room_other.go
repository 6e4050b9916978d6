//go:build !(darwin || freebsd || openbsd || netbsd || dragonfly)

package watch

func systemRoom() room { return room{} }
