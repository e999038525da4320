package llm_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"cairn/backend/llm"
	"cairn/backend/llm/convert"
	"cairn/backend/llm/llmtest"
	"cairn/models"
)

const tinyWidth = 64

var tinyChat = models.Model{Name: "tiny", Kind: models.Chat, Repo: "acme/tiny", Revision: "abc", Bits: 4}

// tinyChatFiles is a made-up model of one layer, as its publisher would lay it out in so many shards.
func tinyChatFiles(architecture string, shards int) map[string][]byte {
	// Byte-pair tokenisers write a new line and a space as these two.
	vocabulary := map[string]int{"Ċ": 0, "Ġ": 1, "ab": 2}
	for letter := '!'; letter <= '~'; letter++ {
		vocabulary[string(letter)] = len(vocabulary)
	}
	end := len(vocabulary)
	files := map[string][]byte{
		"chat_template.jinja":   []byte("{{ '<|im_start|>' + role }}"),
		"tokenizer_config.json": []byte("{}"),
		"tokenizer.json": fmt.Appendf(nil, `{"model": {"vocab": %s, "merges": [["a", "b"]]},
			"added_tokens": [{"id": %d, "content": "<|im_end|>", "special": true}]}`, must(json.Marshal(vocabulary)), end),
		"config.json": fmt.Appendf(nil, `{"model_type": %q, "hidden_size": %d, "intermediate_size": %[2]d, "num_hidden_layers": 1,
			"num_attention_heads": 2, "num_key_value_heads": 2, "max_position_embeddings": 512, "rms_norm_eps": 1e-5,
			"rope_theta": 1e4, "tie_word_embeddings": true, "bos_token_id": %d, "eos_token_id": %[3]d, "attention_multiplier": 0.1,
			"embedding_multiplier": 2, "residual_multiplier": 0.5, "logits_scaling": 2}`, architecture, tinyWidth, end),
	}
	shapes := map[string][]int{"embed_tokens": {end + 1, tinyWidth}}
	for _, name := range strings.Fields("norm layers.0.input_layernorm layers.0.post_attention_layernorm") {
		shapes[name] = []int{tinyWidth}
	}
	for _, name := range strings.Fields("self_attn.q self_attn.k self_attn.v self_attn.o mlp.gate mlp.up mlp.down") {
		shapes["layers.0."+name+"_proj"] = []int{tinyWidth, tinyWidth}
	}
	names := slices.Sorted(maps.Keys(shapes))
	for shard := range shards {
		own := names[shard*len(names)/shards : (shard+1)*len(names)/shards]
		files[fmt.Sprintf("model-%05d-of-%05d.safetensors", shard+1, shards)] = shardOf(own, shapes)
	}
	return files
}

// shardOf fills each tensor with bfloat16 values that depend only on its name.
func shardOf(names []string, shapes map[string][]int) []byte {
	table := map[string]any{"__metadata__": map[string]string{"format": "pt"}}
	var data []byte
	for _, name := range names {
		start, count, seed := len(data), 1, 0.0
		for _, extent := range shapes[name] {
			count *= extent
		}
		for _, letter := range name {
			seed += float64(letter)
		}
		for i := range count {
			value := float32(math.Sin(seed*float64(i*i+1)) / 3)
			data = binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(value)>>16))
		}
		table["model."+name+".weight"] = map[string]any{"dtype": "BF16", "shape": shapes[name], "data_offsets": []int{start, len(data)}}
	}
	header := must(json.Marshal(table))
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
}

func converted(t *testing.T, m models.Model, files map[string][]byte) ([]byte, error) {
	dir := awkwardDir(t)
	for name, content := range files {
		writeFile(t, dir, name, content)
	}
	var out bytes.Buffer
	err := convert.Model(&out, dir, m)
	return out.Bytes(), err
}

func TestAPullOfShardsGivesTheSameModelAsOneFile(t *testing.T) {
	h := newHub(t)
	h.model, h.files = tinyChat, tinyChatFiles("smollm3", 3)
	h.gguf = must(converted(t, tinyChat, tinyChatFiles("smollm3", 1)))
	h.model.GGUF = pinned("tiny.gguf", h.gguf)
	for name, content := range h.files {
		h.model.Files = append(h.model.Files, pinned(name, content))
	}
	var last llm.Progress
	h.mustPull(t, func(p llm.Progress) {
		if p.Done > p.Total || p.Stage == last.Stage && p.Done < last.Done || p.Stage != last.Stage && last.Done != last.Total {
			t.Errorf("%+v came after %+v", p, last)
		}
		last = p
	})
}

func TestAMissingShardOrTemplateIsAnError(t *testing.T) {
	for name, want := range map[string]string{"model-00002-of-00002.safetensors": "is missing", "chat_template.jinja": "chat_template.jinja"} {
		files := tinyChatFiles("smollm3", 2)
		delete(files, name)
		if _, err := converted(t, tinyChat, files); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("without %s: got %v", name, err)
		}
	}
}

func TestLlamaCppReadsFourBitsMuchAsEight(t *testing.T) {
	llmtest.Assets(t)
	for _, architecture := range []string{"llama", "smollm3", "granite"} {
		m, scores := tinyChat, map[int][]float32{}
		for _, m.Bits = range []int{4, 8} {
			c := loadChat(t, writeFile(t, t.TempDir(), "tiny.gguf", must(converted(t, m, tinyChatFiles(architecture, 2)))))
			check(t, c.Decode(t.Context(), "a cab"))
			scores[m.Bits] = c.Logits()
		}
		var off, size float64
		for i, want := range scores[8] {
			off, size = math.Hypot(off, float64(scores[4][i]-want)), math.Hypot(size, float64(want))
		}
		if !(0 < off && off < size/5) {
			t.Errorf("%s: scores of size %g are off by %g", architecture, size, off)
		}
	}
}
