// Command tool does what the benchmarks need Go for.
//
//	tool embed                    times the bare embedding of each line of input, in nanoseconds
//	tool vectors                  gives every item of the stopped vault in CAIRN_HOME a synthetic vector
//	tool claude-code DIR BYTES    writes a synthetic Claude Code folder
//	tool chatgpt FILE BYTES       writes a synthetic ChatGPT export of that size, unpacked
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"cairn/backend/core/vaulttest/vectors"
	"cairn/backend/ingest/ingesttest"
	"cairn/backend/llm"
	"cairn/models"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) == 1 && args[0] == "embed" {
		return timeEmbeddings()
	}
	if len(args) == 1 && args[0] == "vectors" {
		embedder, err := loadEmbedder()
		if err != nil {
			return err
		}
		defer embedder.Close()
		return vectors.Fill(context.Background(), os.Getenv("CAIRN_HOME"), embedder)
	}
	writers := map[string]func(string, int64, uint64) error{"claude-code": ingesttest.WriteClaudeCode, "chatgpt": ingesttest.WriteChatGPTZip}
	if len(args) != 3 || writers[args[0]] == nil {
		return errors.New("usage: tool embed | vectors | claude-code DIR BYTES | chatgpt FILE BYTES")
	}
	size, err := strconv.ParseInt(args[2], 10, 64)
	if err != nil {
		return err
	}
	return writers[args[0]](args[1], size, 1)
}

func loadEmbedder() (*llm.Embedder, error) {
	return llm.LoadEmbedder(llm.Store{Dir: os.Getenv("CAIRN_MODELS")}.Path(models.DefaultEmbedder()))
}

func timeEmbeddings() error {
	embedder, err := loadEmbedder()
	if err != nil {
		return err
	}
	defer embedder.Close()
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		began := time.Now()
		if _, err := embedder.EmbedQuery(context.Background(), lines.Text()); err != nil {
			return err
		}
		fmt.Println(time.Since(began).Nanoseconds())
	}
	return lines.Err()
}
