//go:build windowtest

package windowtest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// The tests read the window as a screen reader does, over AT-SPI, on a bus that serves only that.

const (
	atspi   = "org.a11y.atspi."
	widgets = "/org/a11y/atspi/accessible/"
)

// A handle names one thing in the window: a GTK widget, or an element of the page.
type handle struct {
	Owner string
	Path  dbus.ObjectPath
}

type element struct {
	handle
	name, text string
	interfaces []string
}

// ask ignores failures: an element may go, or have no text, and the callers look again.
func (s *session) ask(h handle, method string, into any, args ...any) {
	ctx, cancel := context.WithTimeout(s.Context(), 10*time.Second)
	defer cancel()
	_ = s.reader.Object(h.Owner, h.Path).CallWithContext(ctx, method, 0, args...).Store(into)
}

func (s *session) elements() (found []element) {
	var owners []string
	_ = s.reader.BusObject().Call("org.freedesktop.DBus.ListNames", 0).Store(&owners)
	var visit func(handle)
	visit = func(h handle) {
		e := element{handle: h}
		var children []handle
		s.ask(h, "org.freedesktop.DBus.Properties.Get", &e.name, atspi+"Accessible", "Name")
		if s.ask(h, atspi+"Accessible.GetInterfaces", &e.interfaces); slices.Contains(e.interfaces, atspi+"Text") {
			s.ask(h, atspi+"Text.GetText", &e.text, int32(0), int32(-1))
		}
		s.ask(h, atspi+"Accessible.GetChildren", &children)
		if len(children) == 0 && e.name == "" && strings.HasPrefix(string(h.Path), widgets) {
			// The page is another process's, and its widget gives it up only when asked this way.
			var page handle
			if s.ask(h, atspi+"Accessible.GetChildAtIndex", &page, int32(0)); page.Owner != "" && page.Owner != h.Owner {
				children = []handle{page}
			}
		}
		found = append(found, e)
		for _, child := range children {
			visit(child)
		}
	}
	for _, owner := range owners {
		if strings.HasPrefix(owner, ":") && owner != s.reader.Names()[0] {
			visit(handle{owner, widgets + "root"})
		}
	}
	return found
}

func (s *session) says(text string) bool {
	return slices.ContainsFunc(s.elements(), func(e element) bool { return strings.Contains(e.name, text) || strings.Contains(e.text, text) })
}

func (s *session) transcript() string {
	var said []string
	for _, e := range s.elements() {
		said = append(said, strings.Fields(cmp.Or(e.name, e.text))...)
	}
	return strings.Join(said, " ")
}

func (s *session) awaitText(text string) {
	s.Helper()
	s.await("the window to say "+text, func() bool { return s.says(text) })
}

func (s *session) awaitGone(text string) {
	s.Helper()
	s.await("the window to stop saying "+text, func() bool { return !s.says(text) })
}

// activate presses the last control with this name, which is a dialog's if one is open. Menu items count, open or not.
func (s *session) activate(name string) {
	s.Helper()
	s.await("a control named "+name, func() (done bool) {
		for _, e := range slices.Backward(s.elements()) {
			if e.name == name && slices.Contains(e.interfaces, atspi+"Action") && !done {
				s.ask(e.handle, atspi+"Action.DoAction", &done, int32(0))
			}
		}
		return done
	})
}
