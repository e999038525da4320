package llm_test

import (
	"math"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"cairn/backend/llm"
	"cairn/backend/llm/llmtest"
)

// rounding is how far two ways of running the test model can differ on a probability near a half.
// llama-server differs from itself by 0.09 when flash attention is turned off.
const rounding = 0.15

// startLlamaServer returns the base address of llama.cpp's own server, once it has loaded the test model.
func startLlamaServer(t *testing.T) string {
	program, err := exec.LookPath("llama-server")
	if err != nil {
		t.Skip("llama-server is not on the PATH")
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	check(t, listener.Close())
	host, port, _ := strings.Cut(address, ":")
	server := exec.CommandContext(t.Context(), program, "--model", llmtest.Chat(t), "--host", host, "--port", port,
		"--api-key", endpointKey, "--ctx-size", "4096", "--threads", "1", "--parallel", "1")
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the end of the test has killed it
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get("http://" + address + "/health"); err == nil {
			check(t, response.Body.Close())
			if response.StatusCode == http.StatusOK {
				return "http://" + address + "/v1"
			}
		}
	}
	t.Fatal("llama-server did not start")
	return ""
}

func TestLlamaServerAnswersAsTheModelDoesInProcess(t *testing.T) {
	e := must(llm.NewEndpoint(startLlamaServer(t), "any", endpointKey))
	c := loadChat(t, llmtest.Chat(t))
	if served, own := must(e.Complete(t.Context(), capital)), must(c.Complete(t.Context(), capital)); served != own {
		t.Errorf("the server says %q, and the model in process %q", served, own)
	}
	// A list can take another turn on a near tie, so only its form is compared.
	list := llm.Request{System: capital.System, User: "List ten fruits, one on each line.", MaxTokens: 30, AllowUnfinished: true}
	all := must(e.Complete(t.Context(), list))
	list.AllowUnfinished = false
	if whole := must(e.Complete(t.Context(), list)); strings.Count(whole, "\n") != strings.Count(all, "\n")-1 {
		t.Errorf("%q became %q", all, whole)
	}
	for _, r := range []llm.Request{
		told("Yes"), told("No"), {System: "Answer Yes or No.", User: "Is ice hot?"},
	} {
		served, own := must(e.Agrees(t.Context(), r)), must(c.Agrees(t.Context(), r))
		t.Logf("%s %.3f served, %.3f in process", r.User, served, own)
		if served == 0 || served == 1 || math.Abs(served-own) > rounding {
			t.Error("the server's figure is too far off, or not a probability")
		}
	}
}
