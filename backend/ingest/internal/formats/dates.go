package formats

import "cairn/backend/ingest/internal/loose"

// A calendar settles the order of day and month for one file. From the first ambiguous date on it
// holds rows back, in order, until another row's date shows the order.
type calendar struct {
	*File
	order   loose.Order
	waiting []datedRow
	size    int
}

type datedRow struct {
	line      int
	ambiguous bool
	give      func(order loose.Order)
}

const (
	maxWaitingBytes = 16 << 20
	rowOverhead     = 512
)

func (f *File) calendar() calendar { return calendar{File: f, order: f.DateOrder} }

// add calls give with the file's order, now or later, or skips the row if its dates stay ambiguous.
func (c *calendar) add(line, size int, give func(order loose.Order), dates ...loose.Date) {
	next := datedRow{line: line, give: give}
	for _, date := range dates {
		next.ambiguous = next.ambiguous || date.Ambiguous()
		if c.order == "" {
			c.order = date.Shows
		}
	}
	c.waiting = append(c.waiting, next)
	if c.size += size + rowOverhead; c.order != "" || !c.waiting[0].ambiguous || c.size > maxWaitingBytes {
		c.release()
	}
}

// release lets the waiting rows go.
func (c *calendar) release() {
	for _, r := range c.waiting {
		if r.ambiguous && c.order == "" {
			c.Problem(r.line, "the date could be day first or month first; say which with --date-order dmy|mdy")
			c.Retry = true
		} else {
			r.give(c.order)
		}
	}
	clear(c.waiting)
	c.waiting, c.size = c.waiting[:0], 0
}
