package matching

import (
	"math"
	"sync"
)

// LookEngine is the [Engine] for a pattern with lookaround or atomic groups. It backtracks while
// that stays within a budget (look_backtrack.go). Where it does not, tables give the answers for a
// window of the text around the hard spot (look_tables.go). Budget and tables last from one search
// to the next by way of the [Cursor], so finding all matches is linear too.
//
//rulegen:partial
type LookEngine struct {
	// Program and Anchored are as in an [Engine]. look_program.go has the added opcodes.
	Program  string
	Anchored bool
	// TablesOnly keeps the engine from backtracking, and MinimalCache makes the windows and blocks
	// of its tables tiny. Tests set them to reach, on short texts, the code that otherwise only long
	// and hard texts need.
	TablesOnly, MinimalCache bool

	prepare   sync.Once
	prepared  *lookProgram
	scratches sync.Pool // of *lookScratch
}

// lookScratch is the pooled working memory of one search.
type lookScratch struct {
	backtracker lookBacktracker
	progress    lookProgress
}

// lookProgress is what the searches of a [LookEngine] have learnt about one text.
type lookProgress struct {
	budget lookBudget
	tables lookTables
	// The tables' window extends radius bytes from the position center. radius is 0 if there is no
	// window yet.
	center, radius int
}

func (e *LookEngine) ready() *lookProgram {
	e.prepare.Do(func() { e.prepared = newLookProgram(e.Program) })
	return e.prepared
}

// Search is as [Engine.Search]. The cursor that it returns spares the next search of the same text
// the work that this one has done on long lookarounds.
func (e *LookEngine) Search(s string, from int, cursor Cursor, groups []int) (start, end int, _ Cursor) {
	for InsideChar(s, from) {
		from++
	}
	if e.Anchored && from > 0 {
		return -1, -1, cursor
	}
	m := e.borrow(from)
	progress := cursor.progress
	if progress == nil {
		progress = &m.progress
	}
	start, end = e.find(m, progress, s, from, e.Anchored, groups)
	// A search that cost no more than its own stretch of text allows can be forgotten, which keeps
	// ordinary searches free of allocation.
	if cursor.progress == nil && start >= 0 && (progress.radius > 0 || progress.budget.spent > e.prepared.allowance(end-from)) {
		kept := *progress
		cursor.progress, m.progress = &kept, lookProgress{}
	}
	e.release(m)
	return start, end, cursor
}

// Find is as [Engine.Find].
func (e *LookEngine) Find(s string, from int, anchored bool, groups []int) (start, end int) {
	if anchored && e.ready().steps[0].refuses(s, from) {
		return -1, -1
	}
	m := e.borrow(from)
	start, end = e.find(m, &m.progress, s, from, anchored, groups)
	e.release(m)
	return start, end
}

// Matches reports whether Find would find a match.
func (e *LookEngine) Matches(s string, from int, anchored bool) bool {
	start, _ := e.Find(s, from, anchored, nil)
	return start >= 0
}

// borrow takes a scratch from the pool, ready for the first search of a text, which begins at the
// position from.
func (e *LookEngine) borrow(from int) *lookScratch {
	m, _ := e.scratches.Get().(*lookScratch)
	if m == nil {
		m = &lookScratch{backtracker: lookBacktracker{lookProgram: e.ready()}}
	}
	m.progress.budget, m.progress.radius = lookBudget{first: from, last: from}, 0
	return m
}

// release returns m to the pool, without its references to the text.
func (e *LookEngine) release(m *lookScratch) {
	m.backtracker.text, m.progress.tables.text = "", ""
	e.scratches.Put(m)
}

// find implements Find. It asks the tables about the starts in their window and the backtracker
// about the others, and opens a new window wherever neither can tell.
func (e *LookEngine) find(m *lookScratch, progress *lookProgress, s string, from int, anchored bool, groups []int) (start, end int) {
	b, t, last, slots := &m.backtracker, &progress.tables, len(s), 0
	if anchored {
		last = from
	}
	if len(groups) > 2 {
		slots = len(groups)
	}
	for start = from; start <= last; {
		o := outcome{level: levelUnknown}
		switch {
		case progress.radius > 0 && t.first <= start && start <= t.last && t.slots >= slots:
			o = t.result(t.whole(), start)
		case !e.TablesOnly:
			b.lookBudget = progress.budget
			start, end = b.find(s, start, last, slots)
			progress.budget = b.lookBudget
			if start < 0 {
				return -1, -1
			} else if end != undecided {
				o = outcome{level: levelMatch, end: end, groups: b.registers[:slots]}
			}
		}
		switch o.level {
		case levelMatch:
			if groups != nil {
				Unset(groups[copy(groups, o.groups):])
				groups[0], groups[1] = start, o.end
			}
			return start, o.end
		case levelUnknown:
			e.openWindow(progress, s, start, slots)
		default:
			start = stepOver(s, start)
		}
	}
	return -1, -1
}

// openWindow moves the window of the tables to the position center of s. The window grows fourfold
// unless it moves by half its radius, so all windows together cost a constant times the text.
func (e *LookEngine) openWindow(progress *lookProgress, s string, center, slots int) {
	p, radius, leastRadius := e.prepared, progress.radius, 256
	if center-progress.center <= radius/2 {
		radius = 4 * min(radius, math.MaxInt/4)
	}
	if e.MinimalCache {
		leastRadius = 1
	}
	radius = min(max(radius, leastRadius, progress.budget.last-center+1), len(s)+1)
	first, last := center, center+min(radius, len(s)-center)
	if p.looksBehind {
		first = max(0, center-radius)
	}
	// With this size, the results of a block take about as much memory as all checkpoints.
	blockSize := max(int(math.Sqrt(float64(last-first)*float64(len(p.steps)))), 1024)
	if e.MinimalCache {
		blockSize = 2 + (last-first)/64
	}
	progress.tables.open(p, s, first, last, blockSize, slots)
	progress.center, progress.radius = center, radius
	// The backtracker may start afresh past the window, since the window has cost more than that.
	progress.budget.spent = p.allowance(progress.budget.last-progress.budget.first) - p.allowance(0)
}
