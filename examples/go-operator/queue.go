package main

import (
	"sync"
	"time"
)

const (
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = 30 * time.Second
)

// Queue holds the keys that wait for one worker, each at most once. A key that is added while the
// worker has it is handed out again.
type Queue struct {
	filled  *sync.Cond
	order   []Key
	waiting map[Key]bool

	retries map[Key]retry // Only the worker uses it.
}

type retry struct {
	backoff time.Duration
	timer   *time.Timer
}

func NewQueue() *Queue {
	return &Queue{
		filled: sync.NewCond(&sync.Mutex{}), waiting: map[Key]bool{}, retries: map[Key]retry{},
	}
}

func (q *Queue) Add(key Key) {
	q.filled.L.Lock()
	defer q.filled.L.Unlock()
	if !q.waiting[key] {
		q.waiting[key] = true
		q.order = append(q.order, key)
		q.filled.Signal()
	}
}

// Get waits for the next key.
func (q *Queue) Get() Key {
	q.filled.L.Lock()
	defer q.filled.L.Unlock()
	for len(q.order) == 0 {
		q.filled.Wait()
	}
	key := q.order[0]
	q.order = q.order[1:]
	delete(q.waiting, key)
	return key
}

// Retry adds a key after a delay, which doubles with each failure in a row.
func (q *Queue) Retry(key Key) {
	backoff := 2 * q.retries[key].backoff
	if backoff < firstBackoff {
		backoff = firstBackoff
	} else if backoff > maxBackoff {
		backoff = maxBackoff
	}
	q.Forget(key)
	q.retries[key] = retry{backoff, time.AfterFunc(backoff, func() { q.Add(key) })}
}

// Forget cancels a key's retry, and resets its delay.
func (q *Queue) Forget(key Key) {
	if pending, found := q.retries[key]; found {
		pending.timer.Stop()
		delete(q.retries, key)
	}
}
