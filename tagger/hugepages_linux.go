package tagger

import "golang.org/x/sys/unix"

// requestHugePages requests transparent huge pages for buffer, because a page fault for
// every 4 KiB takes longer than filling it. The kernel may ignore the request.
func requestHugePages(buffer []byte) {
	if len(buffer) >= 4<<20 {
		_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE)
	}
}
