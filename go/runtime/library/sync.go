// Package sync has a lock, and a way to wait for goroutines.
package sync

import "sync/atomic"

// The states of a Mutex.
const (
	free = iota
	held
	wanted // Held, and somebody may be asleep in its queue.
)

// A Mutex is held by one goroutine at a time. Taking a free one is one atomic instruction.
type Mutex struct {
	state   int32
	waiting queue
}

func (m *Mutex) TryLock() bool { return atomic.CompareAndSwapInt32(&m.state, free, held) }

func (m *Mutex) Lock() {
	if m.TryLock() {
		return
	}
	for go_lock(); atomic.SwapInt32(&m.state, wanted) != free; go_lock() {
		m.waiting.sleep()
	}
	go_unlock()
}

func (m *Mutex) Unlock() {
	switch atomic.SwapInt32(&m.state, free) {
	case free:
		print("fatal error: sync: unlock of unlocked mutex\n")
		_exit(2)
	case wanted:
		go_lock()
		if m.waiting.first != nil {
			m.waiting.first.wake(true)
		}
		go_unlock()
	}
}

// A WaitGroup is a counter that can be waited on to reach zero.
type WaitGroup struct {
	count   int
	waiting queue
}

func (g *WaitGroup) Add(delta int) {
	go_lock()
	g.count += delta
	count := g.count
	if count == 0 {
		g.waiting.wakeAll()
	}
	go_unlock()
	if count < 0 {
		panic("sync: negative WaitGroup counter")
	}
}

func (g *WaitGroup) Done() { g.Add(-1) }

func (g *WaitGroup) Wait() {
	if go_lock(); g.count > 0 {
		g.waiting.sleep()
	} else {
		go_unlock()
	}
}
