package vault

import (
	"fmt"
	"testing"

	"cairn/backend/memory"
)

// BenchmarkErase erases, free pages included, in a vault of 100,000 memories.
func BenchmarkErase(b *testing.B) {
	v, err := Open(b.Context(), b.TempDir(), Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer v.Close()
	block := memory.NewBlock("work", v.clock())
	var last memory.ID
	err = v.Write(b.Context(), func(tx *Tx) error {
		err := tx.PutBlock(block)
		for i := 0; i < 100_000 && err == nil; i++ {
			last = memory.NewID()
			text := fmt.Sprintf("Customer%d asked for ticket %d to be moved to the billing team before the release", i%1000, i)
			err = tx.PutMemory(&memory.Memory{ID: last, BlockID: block.ID, Text: text, State: memory.Current}, memory.OwnerActor, memory.Added, "")
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	for _, target := range []Target{
		{Kind: memory.OfMemory, Memories: map[memory.ID]memory.ID{last: block.ID}},
		{Kind: memory.OfPhrase, Phrases: []string{"customer7"}},
		{Kind: memory.OfBlock, Blocks: []memory.ID{block.ID}},
	} {
		b.Run(string(target.Kind), func(b *testing.B) {
			err := v.Write(b.Context(), func(tx *Tx) error {
				plan, err := tx.PlanErasure(target)
				if err == nil {
					b.ReportMetric(float64(plan.Counts.Memories), "memories")
					_, err = tx.Erase(plan)
				}
				return err
			})
			if err == nil {
				_, err = v.FinishErasures(b.Context())
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
