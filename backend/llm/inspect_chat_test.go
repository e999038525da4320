package llm_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hybridgroup/yzma/pkg/llama"

	"cairn/backend/llm"
	"cairn/backend/llm/gguf"
	"cairn/backend/llm/llmtest"
	"cairn/backend/memory"
)

// chatHeader is a chat model with no weights. A later field replaces an earlier one.
func chatHeader(changes ...gguf.Field) []byte {
	var file bytes.Buffer
	fields := append([]gguf.Field{
		{Key: "general.architecture", Value: "llama"},
		{Key: "llama.context_length", Value: uint32(2048)},
		{Key: "llama.embedding_length", Value: uint32(64)},
		{Key: "llama.block_count", Value: uint32(2)},
		{Key: "llama.attention.head_count", Value: uint32(4)},
		{Key: gguf.VocabularyKey, Value: []string{"a", "b", "", ""}},
		{Key: "tokenizer.chat_template", Value: "<|im_start|>"},
	}, changes...)
	if err := gguf.Write(&file, fields, nil, nil); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func TestChatHeadersAreChecked(t *testing.T) {
	dir := awkwardDir(t)
	check(t, llm.CheckChatFile(writeFile(t, dir, "good", chatHeader())))
	with := func(key string, value any) string {
		return writeFile(t, dir, key, chatHeader(gguf.Field{Key: key, Value: value}))
	}
	for path, want := range map[string]memory.Code{
		filepath.Join(dir, "absent"): memory.NotFound,
		dir:                          memory.Invalid,
		modelPath(t):                 memory.Invalid,
		writeFile(t, dir, "text", []byte("hello")):                          memory.Invalid,
		writeFile(t, dir, "cut", chatHeader()[:90]):                         memory.Damaged,
		with("tokenizer.chat_template", ""):                                 memory.Invalid,
		with("llama.pooling_type", uint32(3)):                               memory.Invalid,
		with("llama.context_length", uint32(16)):                            memory.Invalid,
		with("llama.block_count", uint32(9000)):                             memory.Damaged,
		with("llama.expert_count", uint32(8)):                               memory.Damaged,
		with("llama.attention.head_count_kv", uint32(3)):                    memory.Damaged,
		with("llama.attention.layer_norm_rms_epsilon", float32(math.NaN())): memory.Damaged,
		with(gguf.VocabularyKey, []string{"a", "b", "a"}):                   memory.Damaged,
	} {
		_, loadErr := llm.LoadChat(path)
		for _, err := range []error{llm.CheckChatFile(path), loadErr} {
			if memory.CodeOf(err) != want {
				t.Errorf("%s: got %v, want %s", filepath.Base(path), err, want)
			}
		}
	}
}

func TestAnUnknownTemplateIsRefusedFromTheHeader(t *testing.T) {
	llmtest.Assets(t)
	gemma4 := chatHeader(gguf.Field{Key: "tokenizer.chat_template", Value: "{{ '<|turn>' + role }}<turn|>"})
	err := llm.CheckChatFile(writeFile(t, t.TempDir(), "gemma.gguf", gemma4))
	if memory.CodeOf(err) != memory.Invalid || !strings.Contains(err.Error(), "template") {
		t.Errorf("got %v, want Invalid because of the template", err)
	}
}

func TestAlteredChatFiles(t *testing.T) {
	dir, ours := awkwardDir(t), must(os.ReadFile(llmtest.Chat(t)))
	theirs := outsideCatalogue(ours)
	for name, content := range map[string][]byte{
		"a flipped bit in one of ours": flipped(ours, len(ours)-9),
		"half of someone else's":       theirs[:len(theirs)/2],
		"weights that are not numbers": slices.Concat(theirs[:len(theirs)-4096], bytes.Repeat([]byte{0xff}, 4096)),
	} {
		if _, err := llm.LoadChat(writeFile(t, dir, "bad.gguf", content)); memory.CodeOf(err) != memory.Damaged {
			t.Errorf("%s: got %v, want Damaged", name, err)
		}
	}
	// Token 3, <repo_name>, becomes a marker of the kind that Qwen3's <think> is.
	const kinds, listHeader, userDefined = "tokenizer.ggml.token_type", 16, 4
	theirs[bytes.Index(theirs, []byte(kinds))+len(kinds)+listHeader+3*4] = userDefined
	original, changed := loadChat(t, llmtest.Chat(t)), loadChat(t, writeFile(t, dir, "own.gguf", theirs))
	if original.ID() == changed.ID() || !strings.HasPrefix(changed.ID(), original.Name()) {
		t.Errorf("IDs are %q and %q, for the name %q", original.ID(), changed.ID(), original.Name())
	}
	const marked = "a <repo_name> b"
	if tokens := changed.Tokens(marked); slices.Contains(tokens, 3) ||
		llama.Detokenize(llama.ModelGetVocab(changed.Model()), tokens, false, false) != marked {
		t.Errorf("a marker in the user's text became %v", tokens)
	}
}
