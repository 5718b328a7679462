package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"
)

// A job is called again until it has had this many calls, or this much time.
const (
	mostCalls  = 20
	enoughTime = 50 * time.Millisecond
)

// timing is the least time of a job, or a word on why there is none.
type timing struct {
	time    time.Duration
	instead string
}

var notRun = timing{instead: "–"}

// job is the work to time. It must stop once ctx is done.
type job func(ctx context.Context) error

// time times a job, and stops any one call at the limit.
func (b *bench) time(ctx context.Context, limit time.Duration, do job) timing {
	runtime.GC()
	least := limit
	for calls, spent := 0, time.Duration(0); calls < mostCalls && spent < enoughTime; calls++ {
		capped, cancel := context.WithTimeout(ctx, limit)
		start := time.Now()
		err := do(capped)
		took, over := time.Since(start), capped.Err() != nil
		cancel()
		switch {
		case over:
			return timing{instead: "> " + timing{time: limit}.String()}
		case err != nil && strings.Contains(err.Error(), "--effort"): // how a method declines long work
			return timing{instead: "refused"}
		case err != nil:
			return b.fail(err)
		}
		least, spent = min(least, took), spent+took
	}
	return timing{time: least}
}

// longLimit is the cap on readers, commands and peers.
func (b *bench) longLimit() time.Duration { return 20 * b.limit }

func (b *bench) fail(err error) timing {
	if !errors.Is(err, context.Canceled) {
		fmt.Fprintln(b.log, "bench:", err)
	}
	b.failed = true
	return timing{instead: "failed"}
}

// growing returns a cell for each size, and stops at the first with no time.
func growing(sizes []int, measure func(size int) timing) []string {
	var cells []string
	var t timing
	for _, size := range sizes {
		if t.instead == "" {
			t = measure(size)
		} else {
			t = notRun
		}
		cells = append(cells, t.String())
	}
	return cells
}

// meanOf averages the times of several draws, unless one of them has none.
func meanOf(draws int, measure func(draw uint64) timing) (mean timing) {
	for draw := range uint64(draws) {
		t := measure(draw)
		if t.instead != "" {
			return t
		}
		mean.time += t.time / time.Duration(draws)
	}
	return mean
}

func (t timing) String() string {
	switch seconds := t.time.Seconds(); {
	case t.instead != "":
		return t.instead
	case seconds < 0.9995e-3:
		return fmt.Sprintf("%.3g µs", seconds*1e6)
	case seconds < 0.9995:
		return fmt.Sprintf("%.3g ms", seconds*1e3)
	default:
		return fmt.Sprintf("%.3g s", seconds)
	}
}

// compared returns two times, and how many times as fast the first is.
func compared(first, second timing) []string {
	ratio := ""
	if first.instead == "" && second.instead == "" {
		ratio = fmt.Sprintf("%.2f×", second.time.Seconds()/first.time.Seconds())
	}
	return []string{first.String(), second.String(), ratio}
}
