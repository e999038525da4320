package llm

import (
	"errors"
	"math"
	"os"

	"cairn/backend/llm/gguf"
	"cairn/backend/memory"
)

const otherModelHint = "Fetch it again with `cairn model pull`, or choose another from `cairn model list`."

// Limits past which llama.cpp aborts, or a model is of no use.
const (
	expertLimit     = 512
	shortestContext = 512
)

// CheckChatFile says whether the header of the file at path is a chat model's. It does not read the weights.
func CheckChatFile(path string) error {
	_, err := inspectChat(path)
	return err
}

func inspectChat(path string) (gguf.Metadata, error) {
	// Opening a pipe would block.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, notChatModel(path, "it is not a file")
	}
	metadata, err := readMetadata(path)
	if errors.Is(err, gguf.ErrNotGGUF) {
		return nil, notChatModel(path, "it is not in the GGUF format")
	}
	if err != nil {
		return nil, err
	}
	architecture := gguf.Get[string](metadata, "general.architecture")
	number := func(key string) uint32 { return gguf.Get[uint32](metadata, architecture+"."+key) }
	vocabulary := gguf.Get[gguf.Array](metadata, gguf.VocabularyKey)
	template := gguf.Get[string](metadata, "tokenizer.chat_template")
	switch {
	case metadata[architecture+".attention.causal"] == false || number("pooling_type") != 0:
		return nil, notChatModel(path, "it is an embedding model")
	case template == "":
		return nil, notChatModel(path, "it has no chat template")
	case vocabulary.Len == 0:
		return nil, notChatModel(path, "it has no vocabulary")
	case number("context_length") < shortestContext:
		return nil, notChatModel(path, "its context is too short")
	case vocabulary.Repeats:
		return nil, damagedModel(path, errors.New("its vocabulary has a token twice"))
	case !possibleShape(metadata, architecture):
		return nil, damagedModel(path, errors.New("its dimensions are impossible"))
	}
	if err := checkTemplate(template); err != nil {
		return nil, notChatModel(path, err.Error())
	}
	return metadata, nil
}

// checkTemplate passes any template if llama.cpp is missing, since LoadChat reports that better.
func checkTemplate(template string) (err error) {
	if loadLibrary() == nil {
		_, _, _, err = frameOf(template)
	}
	return err
}

func possibleShape(metadata gguf.Metadata, architecture string) bool {
	number := func(key string) uint32 { return gguf.Get[uint32](metadata, architecture+"."+key) }
	layers, experts, used := number("block_count"), number("expert_count"), number("expert_used_count")
	if layers == 0 || layers > layerLimit || number("embedding_length") == 0 {
		return false
	}
	if experts > expertLimit || used > experts || (experts > 0 && used == 0) {
		return false
	}
	for _, key := range []string{".attention.layer_norm_rms_epsilon", ".attention.layer_norm_epsilon"} {
		if epsilon := float64(gguf.Get[float32](metadata, architecture+key)); epsilon < 0 || math.IsNaN(epsilon) {
			return false
		}
	}
	// Hybrid models list their heads layer by layer, which reads as zero here.
	heads, keyHeads := number("attention.head_count"), number("attention.head_count_kv")
	return keyHeads == 0 || heads%keyHeads == 0
}

func notChatModel(path, why string) error {
	return memory.Errorf(memory.Invalid, "%s is not a chat model that Cairn can run: %s.", path, why).
		WithHint("Name the GGUF file of an instruct model, or choose one from `cairn model list`.")
}
