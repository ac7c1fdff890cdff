package search

// Threads share a box in a way that makes the search repeatable. A job takes all that it needs when it is
// issued, computes away from the lock, and changes nothing until it is committed. Jobs are committed in
// the order of their issue, and are issued only as a turn begins and after each commit. So what a job is
// given depends on the number of threads, but never on which of them is quicker.

// job is one piece of a box's work.
type job struct {
	compute func(thread int)
	// commit needs the lock.
	commit func()
	// load is about the work, in full batches.
	load     float64
	computed bool
}

// schedule has the jobs that are issued but not committed, the oldest first.
type schedule struct {
	jobs []*job
	// taken counts the first jobs, which threads have begun.
	taken int
}

// Jobs are issued ahead, so that a thread need not wait while an older job is computed. For each thread
// their load and their number stay below these, as a job that is issued early knows less.
const loadAhead, jobsAhead = 3, 12

func (b *box) mayIssueAhead() bool {
	threads, load := b.options.Threads, 0.0
	if threads == 1 || len(b.jobs) >= jobsAhead*threads {
		return false
	}
	for _, j := range b.jobs {
		load += j.load
	}
	t := b.mostUrgent()
	return load < loadAhead*float64(threads) && t != nil && t.fillsBatch()
}

// issue needs the lock.
func (b *box) issue() {
	for !b.stopped && b.ctx.Err() == nil && b.work < b.allowed && !b.closesWhole() && !b.isOutOfPatience() {
		if len(b.jobs) >= b.options.Threads && !b.mayIssueAhead() {
			return
		}
		b.refill()
		if next := b.nextJob(); next != nil {
			b.jobs = append(b.jobs, next)
		} else if b.backlog.count == 0 || len(b.jobs) > 0 {
			return
		}
	}
}

// nextJob returns nil if there is nothing to do.
func (b *box) nextJob() *job {
	if next := b.directJob(); next != nil {
		return next
	}
	t := b.mostUrgent()
	if t == nil {
		return nil
	}
	if b.cells < b.nextExploration || b.variables == 1 {
		return t.batch()
	}
	b.nextExploration = b.cells + b.explorationGap()
	return b.tiers[0].exploration(new(bool))
}

// run works on one thread until the turn ends or nothing is open.
func (b *box) run(thread int) {
	b.mu.Lock()
	for len(b.jobs) > 0 {
		if b.taken == len(b.jobs) {
			b.wake.Wait()
			continue
		}
		next := b.jobs[b.taken]
		b.taken++
		b.mu.Unlock()
		next.compute(thread)
		b.mu.Lock()
		next.computed = true
		b.commitComputed()
	}
	// Not deferred: a panic mostly comes while the lock is released, and to unlock it then is fatal.
	b.mu.Unlock()
}

func (b *box) commitComputed() {
	for len(b.jobs) > 0 && b.jobs[0].computed {
		oldest := b.jobs[0]
		b.jobs, b.taken = b.jobs[1:], b.taken-1
		oldest.commit()
		b.spendPatience()
		b.issue()
	}
	if len(b.jobs) == 0 {
		b.wake.Broadcast()
	}
	// The caller takes one job itself.
	for range len(b.jobs) - b.taken - 1 {
		b.wake.Signal()
	}
}

// runAlone does a job while no other is under way. It needs the lock, and lets go of it meanwhile.
func (b *box) runAlone(only *job) {
	b.mu.Unlock()
	only.compute(0)
	b.mu.Lock()
	only.commit()
}
