//go:build unix

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

func TestTracesAreSentOnlyWhenAskedForAndHoldNoText(t *testing.T) {
	m := newMachine(t).withoutEmbedder()
	var received, spans transcript
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = received.Write(append(body, r.URL.Path...))
		var export collector.ExportTraceServiceRequest
		if err := proto.Unmarshal(body, &export); err != nil {
			t.Error(err)
		}
		for _, resource := range export.ResourceSpans {
			for _, span := range resource.ScopeSpans[0].Spans {
				_, _ = spans.Write([]byte(span.Name + ":" + span.Status.GetMessage() + " "))
			}
		}
	}))
	defer server.Close()

	m.setenv("OTEL_EXPORTER_OTLP_ENDPOINT=" + server.URL)
	m.json("remember", "The heron nests by the sluice")
	m.json("stop")
	equal(t, "sent without being asked", received.String(), "")

	m.fails("config", "set", "traces-url", "localhost")
	m.json("config", "set", "traces-url", server.URL)
	m.json("remember", "The locker word is quillwort")
	m.json("stop")
	m.json("recall", "quillwort")
	m.fails("remember", "--block", "saxifrage", "a refused bergamot")
	m.json("stop")
	contains(t, spans.String(), "remember: ", "recall: ", "recall.search: ", "remember:not_found ")
	contains(t, received.String(), "/v1/traces")
	lacks(t, received.String(), "quillwort", "saxifrage", "bergamot", m.home)
}
