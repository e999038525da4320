// Package build holds the set-up scripts that the Makefile runs, and their tests.
package build
