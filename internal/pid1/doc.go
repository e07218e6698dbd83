// Package pid1 lets rtsearch be the first process of a container.
//
// That process differs from all others. It inherits each orphan, which stays a zombie until it is reaped, and the kernel
// gives it no signal for which it has no handler. The daemon cannot reap orphans itself, because a wait for any child would take
// the events of the processes that it runs and traces. So the first process only starts a second rtsearch, and then serves as init.
package pid1
