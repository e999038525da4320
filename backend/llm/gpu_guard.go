package llm

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"cairn/backend/home"
)

// gpuRest is how long a GPU is avoided after a crash. It ends, since the cause may have been a power cut or an old driver.
const gpuRest = 7 * 24 * time.Hour

// A gpuGuard keeps a file in the models folder while this process has work on a GPU. A fault in a driver ends the
// process, and the file that is then left tells the next one to use the processor.
type gpuGuard struct {
	mu    sync.Mutex
	users int
	path  string
}

var guard gpuGuard

// enter reports whether the GPU may be used. If so, leave must follow.
func (g *gpuGuard) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.users == 0 && !g.mark() {
		return false
	}
	g.users++
	return true
}

func (g *gpuGuard) mark() bool {
	dir, err := home.Models()
	if err != nil || os.MkdirAll(dir, 0o755) != nil {
		return false
	}
	g.path = filepath.Join(dir, "gpu-in-use")
	if left, err := os.Stat(g.path); err == nil && time.Since(left.ModTime()) < gpuRest {
		return false
	}
	const note = "Cairn avoids the GPU for a week after it has left this file behind. Delete it to try sooner.\n"
	return os.WriteFile(g.path, []byte(note), 0o644) == nil
}

func (g *gpuGuard) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.users--; g.users == 0 {
		_ = os.Remove(g.path) // if it stays, the processor is used
	}
}
