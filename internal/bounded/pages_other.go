//go:build !linux

package bounded

func preferHugePages([]byte) {}
