package llm_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
)

const (
	onProcessor = "GPU: false, Yes: true"
	onGPU       = "GPU: true, Yes: true"
)

// chatAsAProgram is for TestMain, since a process starts Vulkan only once, and a driver can end it.
func chatAsAProgram(path string) {
	c := must(llm.LoadChat(path))
	defer c.Close()
	fmt.Printf("GPU: %t, Yes: %t", c.OnGPU(), must(c.Agrees(context.Background(), told("Yes"))) > 0.5)
}

// A machine is an environment with a models folder of its own, and one Vulkan driver.
type machine struct {
	t   *testing.T
	dir string
	env []string
}

func newMachine(t *testing.T, driver string) *machine {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs the Vulkan libraries for Linux")
	}
	llmtest.Assets(t)
	m := &machine{t: t, dir: t.TempDir()}
	manifest := writeFile(t, m.dir, "driver.json", fmt.Appendf(nil,
		`{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": %q}}`, driver))
	m.env = append(os.Environ(), "CAIRN_GPU=", "CAIRN_MODELS="+m.dir, "XDG_CACHE_HOME="+m.dir,
		"VK_ICD_FILENAMES="+manifest, "VK_DRIVER_FILES="+manifest)
	return m
}

func (m *machine) run(env ...string) (string, error) {
	program := exec.CommandContext(m.t.Context(), must(os.Executable()))
	program.Env = slices.Concat(m.env, env)
	output, err := program.Output()
	return string(output), err
}

func (m *machine) chat(env ...string) (string, error) {
	return m.run(append(env, "LLM_TEST_CHAT="+llmtest.Chat(m.t))...)
}

func (m *machine) wantChat(want string, env ...string) {
	m.t.Helper()
	if got, err := m.chat(env...); got != want || err != nil {
		m.t.Errorf("with %q: got %q, %v; want %q", env, got, err, want)
	}
}

func (m *machine) marker() string { return filepath.Join(m.dir, "gpu-in-use") }

func (m *machine) wantNoMarker() {
	m.t.Helper()
	if _, err := os.Stat(m.marker()); err == nil {
		m.t.Error("a run that ended well counts as a crash")
	}
}

func TestWithoutVulkanTheProcessorIsUsed(t *testing.T) {
	m := newMachine(t, "/no/such/driver.so")
	m.wantChat(onProcessor)
	writeFile(t, m.dir, "libvulkan.so.1", []byte("not a loader"))
	m.wantChat(onProcessor, "LD_LIBRARY_PATH="+m.dir)
	m.wantNoMarker()
}

// crashingLoader builds a Vulkan loader that ends the process as soon as it is opened, and returns its folder.
func crashingLoader(t *testing.T) string {
	dir := t.TempDir()
	compile := exec.CommandContext(t.Context(), "cc", "-shared", "-xc", "-o", filepath.Join(dir, "libvulkan.so.1"), "-")
	compile.Stdin = strings.NewReader(`void abort(void); __attribute__((constructor)) void start(void) { abort(); }`)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Skipf("needs a C compiler: %v\n%s", err, output)
	}
	return dir
}

func TestADriverThatCrashesIsAvoidedForAWeek(t *testing.T) {
	m := newMachine(t, "")
	m.env = append(m.env, "LD_LIBRARY_PATH="+crashingLoader(t))
	if output, err := m.run("LLM_TEST_LOAD=" + modelPath(t)); output != "" || err != nil {
		t.Errorf("the embedder depends on the driver: %q, %v", output, err)
	}
	m.wantChat(onProcessor, "CAIRN_GPU=off")
	for range 2 {
		if _, err := m.chat(); err == nil {
			t.Fatal("the GPU was not tried")
		}
		m.wantChat(onProcessor)
		longAgo := time.Now().AddDate(0, 0, -8)
		check(t, os.Chtimes(m.marker(), longAgo, longAgo))
	}
}

// Set LLM_TEST_LLVMPIPE to libvulkan_lvp.so, from Mesa's Vulkan drivers. The test then takes about a minute.
func TestASoftwareDeviceIsUsedOnlyIfForced(t *testing.T) {
	driver := os.Getenv("LLM_TEST_LLVMPIPE")
	if driver == "" {
		t.Skip("LLM_TEST_LLVMPIPE is not set")
	}
	m := newMachine(t, driver)
	m.wantChat(onProcessor)
	const forced, tooSmall = "GGML_VK_VISIBLE_DEVICES=0", "GGML_VK_FORCE_MAX_BUFFER_SIZE=1000000"
	m.wantChat(onProcessor, forced, tooSmall)
	m.wantChat(onGPU, forced)
	m.wantNoMarker()
}
