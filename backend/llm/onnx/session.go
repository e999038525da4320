package onnx

import (
	"errors"

	ort "github.com/yalue/onnxruntime_go"
)

// Open loads ONNX Runtime from a file. It must succeed once before any graph is started, and not be called twice at once.
func Open(path string) error {
	ort.SetSharedLibraryPath(path)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return err
	}
	// On Windows it would otherwise report each session to the system's event tracing.
	return ort.DisableTelemetry()
}

// A Session runs a graph. It is safe for concurrent use.
type Session struct{ session *ort.DynamicAdvancedSession }

// Start prepares the graph for this processor. Of the threads that share each run, one is the caller's.
func (g *Graph) Start(output Value, threads int) (*Session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // it fails only if it is destroyed twice
	err = errors.Join(
		options.SetIntraOpNumThreads(threads),
		// The other threads would go on spinning after a run, in case another came.
		options.AddSessionConfigEntry("session.force_spinning_stop", "1"),
		// Both would hold on to the memory of the longest texts.
		options.SetCpuMemArena(false), options.SetMemPattern(false),
		// The fused operator takes three times as long as the two that it stands for.
		options.AddSessionConfigEntry("optimization.disable_specified_optimizers", "SkipLayerNormFusion"),
		// Without it, sums of 8-bit products overflow on x86 processors that lack VNNI.
		options.AddSessionConfigEntry("session.x64quantprecision", "1"))
	if err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(g.model(output), []string{string(Input)}, []string{string(output)}, options)
	if err != nil {
		return nil, err
	}
	return &Session{session}, nil
}

// Run takes rows of some width, and fills result with the graph's one row of output.
func (s *Session) Run(rows []float32, width int, result []float32) error {
	input, err := ort.NewTensor(ort.NewShape(1, int64(len(rows)/width), int64(width)), rows)
	if err != nil {
		return err
	}
	output, err := ort.NewTensor(ort.NewShape(1, 1, int64(len(result))), result)
	if err != nil {
		return errors.Join(err, input.Destroy())
	}
	return errors.Join(s.session.Run([]ort.Value{input}, []ort.Value{output}), input.Destroy(), output.Destroy())
}

// Close must not be called during a Run. It does nothing to nil.
func (s *Session) Close() error {
	if s == nil {
		return nil
	}
	return s.session.Destroy()
}
