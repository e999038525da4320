package gguf

import (
	"bytes"
	"maps"
	"testing"
)

func TestMetadataSurvivesARoundTripAndNoCut(t *testing.T) {
	var file bytes.Buffer
	fields := []Field{
		{"name", "Zoë"},
		{"words", []string{"a", "bc"}},
		{"kinds", []int32{1, 2, 3}},
		{"epsilon", float32(0.5)},
		{"causal", true},
		{"width", uint32(0x01010101)},
	}
	if err := Write(&file, fields, nil, nil); err != nil {
		t.Fatal(err)
	}
	want := Metadata{
		"name": "Zoë", "words": Array{Len: 2}, "kinds": Array{Len: 3}, "epsilon": float32(0.5), "causal": true, "width": uint32(0x01010101),
	}
	unpadded := bytes.TrimRight(file.Bytes(), "\x00")
	if got, err := ReadMetadata(bytes.NewReader(unpadded)); err != nil || !maps.Equal(got, want) {
		t.Fatalf("got %v and %v", got, err)
	}
	for length := range unpadded {
		if _, err := ReadMetadata(bytes.NewReader(unpadded[:length])); err == nil {
			t.Errorf("a file cut at byte %d was accepted", length)
		}
	}
}

func TestAnAbsurdLengthIsAnError(t *testing.T) {
	header := le.AppendUint64(le.AppendUint64(le.AppendUint32([]byte("GGUF"), version), 0), 1)
	if _, err := ReadMetadata(bytes.NewReader(le.AppendUint64(header, 1<<62))); err == nil {
		t.Error("a key of 2^62 bytes was accepted")
	}
}
