package bounded

import "syscall"

// preferHugePages is advice, which the kernel may ignore. Faulting in a large buffer
// 4 KiB at a time takes several times as long as filling it.
func preferHugePages(buffer []byte) {
	const hugePage = 2 << 20
	if len(buffer) >= 2*hugePage {
		_ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE)
	}
}
