package driver

import (
	"runtime"
)

// maxJob is the most input values in a job. A job usually ends sooner, where one read of the input does.
const maxJob = 1024

// maxPending is about the most bytes of replies that a job may hold while it waits for its turn.
const maxPending = 1 << 20

// An item is one input value of a batch, cut out of the input but not yet decoded.
type item struct {
	node    Node       // a JSON value or, for a sheet, the binary form of a [Row]
	problem *LineError // set in place of node if the value could not be cut out
}

// A job is a run of consecutive input values that one goroutine answers.
type job struct {
	items    []item
	next     int           // the first of items that has no reply yet
	frame    []byte        // the replies that have not been sent
	finished chan struct{} // receives when the job's goroutine has ended
	worker
}

// A queue answers the input values of one request, and sends the replies in the order of the input.
//
// It collects values into a job until the input has to be read again. So a large file gives jobs of
// hundreds of values, and a line that arrives alone through a pipe is answered at once. If the rule may
// run concurrently, each job gets a goroutine. Otherwise the goroutine that reads does all the work.
type queue struct {
	session *Session
	answer  func(*worker, item) // sets the reply of the worker
	filling *job

	// These channels are nil unless jobs run concurrently. The number of jobs is fixed, which bounds memory.
	free    chan *job
	started chan *job // in the order of the input
	drained chan struct{}
}

func (s *Session) newQueue(answer func(*worker, item)) *queue {
	q := &queue{session: s, answer: answer, filling: &job{finished: make(chan struct{}, 1)}}
	if cores := runtime.GOMAXPROCS(0); cores > 1 && (s.concurrent || s.request.Parallel) {
		jobs := 2*cores + 1
		q.free, q.started, q.drained = make(chan *job, jobs), make(chan *job, jobs), make(chan struct{})
		for range jobs - 1 {
			q.free <- &job{finished: make(chan struct{}, 1)}
		}
		go q.sendInOrder()
	}
	return q
}

// Read reads the request's input. Reading may block, so it first starts on the values that have been added.
func (q *queue) Read(p []byte) (int, error) {
	q.start()
	return q.session.in.Read(p)
}

func (q *queue) add(value item) {
	q.filling.items = append(q.filling.items, value)
	if len(q.filling.items) == maxJob {
		q.start()
	}
}

// start answers the job that is being filled, or has a goroutine do so, and begins a new job.
func (q *queue) start() {
	switch j := q.filling; {
	case len(j.items) == 0:
	case q.started == nil:
		q.complete(j)
	default:
		go func() {
			q.work(j)
			j.finished <- struct{}{}
		}()
		q.started <- j
		q.filling = <-q.free
	}
}

// close returns when the replies to all values have been sent.
func (q *queue) close() {
	q.start()
	if q.started != nil {
		close(q.started)
		<-q.drained
	}
}

func (q *queue) sendInOrder() {
	for j := range q.started {
		<-j.finished
		q.complete(j)
		q.free <- j
	}
	close(q.drained)
}

// work answers the items of j until it runs out of them, or has [maxPending] bytes of replies.
func (q *queue) work(j *job) {
	if len(j.frame) == 0 {
		j.frame = beginFrame(j.frame)
	}
	for ; j.next < len(j.items) && len(j.frame) < maxPending; j.next++ {
		q.answer(&j.worker, j.items[j.next])
		j.frame = appendReply(j.frame, &j.reply)
	}
}

// complete answers the remaining items of j, sends all its replies, and empties j.
func (q *queue) complete(j *job) {
	for len(j.frame) > 0 || j.next < len(j.items) {
		q.work(j)
		q.session.sendFrame(j.frame)
		j.frame = j.frame[:0]
	}
	clear(j.items)
	j.items, j.next = j.items[:0], 0
}
