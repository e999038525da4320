package settings

// The ways of choosing automatic links.
const (
	LinkByThreshold = "threshold"
	LinkByTopK      = "top-k"
	LinkAdaptively  = "adaptive"
	LinkByZScore    = "z-score"
)

// The keys of the curator's settings that other packages name.
const (
	CuratorKey       = "curator"
	CuratorModelKey  = "curator-model"
	CuratorPausedKey = "curator-paused"
	EndpointURLKey   = "endpoint-url"
)

const (
	MaxStabilityDays = 3650
)
