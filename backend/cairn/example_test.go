package cairn_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"cairn/backend/cairn"
)

// openTemporary opens a vault that searches by words, and is thrown away.
func openTemporary(ctx context.Context) (vault *cairn.Vault, discard func()) {
	folder := must(os.MkdirTemp("", "cairn-example"))
	vault = must(cairn.Open(ctx, cairn.Options{Home: folder, Models: folder, Offline: true, NoKeychain: true}))
	return vault, func() { check(errors.Join(vault.Close(), os.RemoveAll(folder))) }
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func Example() {
	ctx := context.Background()
	vault, discard := openTemporary(ctx)
	defer discard()

	must(vault.Remember(ctx, cairn.RememberRequest{Text: "Billing runs on Postgres", Type: "decision"}))
	found := must(vault.Recall(ctx, cairn.RecallRequest{Query: "which database did we pick for billing?"}))
	fmt.Println(found.Results[0].Text)
	// Output: Billing runs on Postgres
}

func ExampleVault_As() {
	ctx := context.Background()
	vault, discard := openTemporary(ctx)
	defer discard()

	must(vault.CreateBlock(ctx, "work"))
	check(vault.Grant(ctx, "my-agent", "work", cairn.Write))
	agent := vault.As("my-agent")
	fmt.Println(must(agent.Remember(ctx, cairn.RememberRequest{Text: "Deploys go out on Fridays"})).Block)

	_, err := agent.List(ctx, cairn.ListRequest{Block: "personal"})
	if refusal, ok := errors.AsType[*cairn.Error](err); ok {
		fmt.Println(refusal.Code)
	}
	// Output:
	// work
	// denied
}

func ExampleVault_On() {
	ctx := context.Background()
	vault, discard := openTemporary(ctx)
	defer discard()

	changed := make(chan string)
	check(vault.On(ctx, func(event cairn.Event) error {
		changed <- event.Memory.Text
		return nil
	}, cairn.Update))
	rent := must(vault.Remember(ctx, cairn.RememberRequest{Text: "Rent is 900"}))
	must(vault.Update(ctx, rent.ID, cairn.UpdateRequest{Text: new("Rent is 950")}))
	fmt.Println(<-changed)
	// Output: Rent is 950
}

func ExampleSession_SaveConversation() {
	ctx := context.Background()
	vault, discard := openTemporary(ctx)
	defer discard()

	must(vault.SaveConversation(ctx, cairn.SaveConversationRequest{Messages: []cairn.Message{
		{Role: "user", Text: "I am allergic to peanuts. What can I cook tonight?"},
		{Role: "assistant", Text: "How about a risotto?"},
	}}))
	check(vault.Wait(ctx))
	for _, drawn := range must(vault.List(ctx, cairn.ListRequest{})).Memories {
		fmt.Println(drawn.Text)
	}
	// Output: I am allergic to peanuts
}
