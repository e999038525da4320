// Package windowtest tests the built app as a user meets it: a real window under Xvfb, with a window
// manager, a keyboard and a session bus of its own. `make test-window` builds the app and runs the tests.
package windowtest
