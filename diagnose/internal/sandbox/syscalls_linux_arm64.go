package sandbox

import "golang.org/x/sys/unix"

const (
	nativeArch = unix.AUDIT_ARCH_AARCH64 // how a seccomp filter names this architecture
	sysFstatat = unix.SYS_FSTATAT        // the name of this call differs between architectures
)
