package cache

import (
	"os"
	"sync"
	"sync/atomic"
)

// writer compresses and appends to files in the background, so that the next step need not wait for the last
// one's values.
type writer struct {
	mu sync.Mutex
	// moved is signalled whenever a piece has been written.
	moved   sync.Cond
	queue   []piece      // the first is being written
	waiting int          // bytes in the queue
	frame   []byte       // scratch for run
	written atomic.Int64 // bytes, since the last flush
	failed  error
}

// piece is the content of one frame. Its parts share memory with the values.
type piece struct {
	file  *os.File
	parts [][]byte
	size  int
}

// maxQueuedBytes bounds the memory that the queue takes when the disk is slow.
const maxQueuedBytes = 64 << 20

// add returns the error of any earlier piece.
func (w *writer) add(p piece) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.moved.L == nil {
		w.moved.L = &w.mu
	}
	for w.waiting > maxQueuedBytes {
		w.moved.Wait()
	}
	w.queue = append(w.queue, p)
	w.waiting += p.size
	if len(w.queue) == 1 {
		go w.run()
	}
	return w.failed
}

func (w *writer) run() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) > 0 {
		p := w.queue[0]
		err := w.failed
		if err == nil {
			w.mu.Unlock()
			w.frame = encodeFrame(w.frame, p)
			_, err = p.file.Write(w.frame)
			w.written.Add(int64(len(w.frame)))
			w.mu.Lock()
		}
		w.queue[0] = piece{}
		w.queue = w.queue[1:]
		w.waiting -= p.size
		w.failed = err
		w.moved.Broadcast()
	}
}

// wait returns once the queue is empty.
func (w *writer) wait() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.queue) > 0 {
		w.moved.Wait()
	}
	return w.failed
}
