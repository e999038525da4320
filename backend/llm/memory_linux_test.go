//go:build !race

package llm_test

import (
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"
)

func residentBytes() int64 {
	time.Sleep(1500 * time.Millisecond) // an embedder gives memory back once it has rested
	debug.FreeOSMemory()
	pages := strings.Fields(string(must(os.ReadFile("/proc/self/statm"))))[1]
	return must(strconv.ParseInt(pages, 10, 64)) * int64(os.Getpagesize())
}

func TestLongTextsLeaveLittleInMemory(t *testing.T) {
	e := load(t, modelPath(t))
	must(e.Embed(t.Context(), []string{query})) // the next test bounds what this takes
	loaded := residentBytes()
	must(e.Embed(t.Context(), []string{query, longText}))
	must(e.EmbedQuery(t.Context(), longText))
	if grown := residentBytes() - loaded; grown > 20<<20 {
		t.Errorf("memory grew by %d MB", grown>>20)
	}
}

func TestLoadingLeavesLittleInMemory(t *testing.T) {
	path := modelPath(t)
	before := residentBytes()
	must(load(t, path).Embed(t.Context(), []string{query})) // background work has its own copy of the weights
	if grown := residentBytes() - before; grown > 70<<20 {
		t.Errorf("loading took %d MB", grown>>20)
	}
}
