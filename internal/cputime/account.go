// Package cputime measures the CPU time of jobs that share one process,
// including the time of the child processes that they start.
package cputime

import (
	"context"
	"sync/atomic"
	"time"
)

// Account sums the CPU time of one job's child processes. The operating system keeps
// only one total for all children, which concurrent jobs would share.
// It is safe for concurrent use.
type Account struct{ total atomic.Int64 }

type accountKey struct{}

// AttachToContext returns a context in which ChargeTime adds to this account.
func (a *Account) AttachToContext(ctx context.Context) context.Context {
	return context.WithValue(ctx, accountKey{}, a)
}

// TakeTotal returns the total and resets it to zero.
func (a *Account) TakeTotal() time.Duration { return time.Duration(a.total.Swap(0)) }

// ChargeTime adds cpuTime to the Account of ctx, if it has one.
func ChargeTime(ctx context.Context, cpuTime time.Duration) {
	if a, ok := ctx.Value(accountKey{}).(*Account); ok {
		a.total.Add(int64(cpuTime))
	}
}
