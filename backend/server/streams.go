package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"cairn/backend/api"
	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/features/search"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// settleWait lets a burst of changes cost one recall.
const settleWait = 250 * time.Millisecond

// streamEvents sends "ready", from when on nothing is missed, and then each event under the name of its kind.
func streamEvents(a *app.App, w http.ResponseWriter, r *http.Request) error {
	caller := api.CallerOf(r.Header)
	sub, err := a.Subscribe(r.Context(), caller)
	if err != nil {
		return err
	}
	defer sub.Close()
	stream := api.BeginStream(w)
	defer stream.Close()
	if err := stream.Send("ready", wire.Nothing{}); err != nil {
		return err
	}
	for {
		event, err := sub.Next(r.Context())
		if err != nil {
			return err
		}
		a.NoteGiven(caller, event)
		if err := stream.Send(string(event.Kind), event); err != nil {
			return err
		}
	}
}

// A StreamedContext ends each answer of the context's stream.
type StreamedContext struct {
	Context string   `json:"context"`
	Tokens  int      `json:"tokens"`
	Blocks  []string `json:"blocks"`
}

// streamContext sends each result, best first, and then the context. When following, it does so again after each change to them.
func streamContext(a *app.App, w http.ResponseWriter, r *http.Request) error {
	ctx, caller := r.Context(), api.CallerOf(r.Header)
	// Before the first recall, so that no change falls between the two.
	sub, err := a.Subscribe(ctx, caller)
	if err != nil {
		return err
	}
	defer sub.Close()
	req, follow, err := contextRequest(r.URL.Query())
	if err != nil {
		return err
	}
	found, err := app.Feature[*search.Service](a).Recall(ctx, caller, req)
	if err != nil {
		return err
	}
	stream := api.BeginStream(w)
	defer stream.Close()
	for {
		a.NoteGiven(caller, found)
		if err := sendContext(stream, found); err != nil || !follow {
			return err
		}
		for sent := found.Context; found.Context == sent; {
			if err := awaitChange(ctx, sub); err != nil {
				return err
			}
			if found, err = app.Feature[*search.Service](a).Recall(ctx, caller, req); err != nil {
				return err
			}
		}
	}
}

func contextRequest(query url.Values) (req wire.RecallRequest, follow bool, err error) {
	req = wire.RecallRequest{Query: query.Get("query"), Blocks: query["block"]}
	var errs [3]error
	req.Budget, errs[0] = strconv.Atoi(cmp.Or(query.Get("budget"), "0"))
	req.Limit, errs[1] = strconv.Atoi(cmp.Or(query.Get("limit"), "0"))
	follow, errs[2] = strconv.ParseBool(cmp.Or(query.Get("follow"), "false"))
	if errors.Join(errs[:]...) != nil {
		err = memory.Errorf(memory.Invalid, "The request is not valid.").
			WithHint("Give whole numbers for budget and limit, and true or false for follow.")
	}
	return req, follow, err
}

func sendContext(stream *api.EventStream, found wire.Recalled) error {
	for _, result := range found.Results {
		if err := stream.Send("result", result); err != nil {
			return err
		}
	}
	return stream.Send("context", StreamedContext{found.Context, found.Tokens, found.Blocks})
}

// awaitChange returns a moment after a memory has changed, having passed over the events of that moment.
func awaitChange(ctx context.Context, sub *core.Subscription) (err error) {
	for event := (wire.Event{Kind: wire.QueryEvent}); event.Kind == wire.QueryEvent; {
		if event, err = sub.Next(ctx); err != nil {
			return err
		}
	}
	settling, cancel := context.WithTimeout(ctx, settleWait)
	defer cancel()
	for err == nil {
		_, err = sub.Next(settling)
	}
	// The recall that follows meets any other failure again.
	return ctx.Err()
}

// streamOperations describes the streams. A Route cannot, since it has one answer.
func streamOperations(schemas huma.Registry) []*huma.Operation {
	of := func(t reflect.Type) *huma.Schema { return schemas.Schema(t, true, "") }
	failure := of(reflect.TypeFor[api.Failure]())
	answers := func(description string, data ...*huma.Schema) map[string]*huma.Response {
		return map[string]*huma.Response{
			"200": {
				Description: description + " An `error` event says why a stream ends early.",
				Content:     map[string]*huma.MediaType{api.EventStreamType: {Schema: &huma.Schema{AnyOf: append(data, failure)}}},
			},
			"default": {Description: "Error", Content: map[string]*huma.MediaType{"application/json": {Schema: failure}}},
		}
	}
	param := func(name, kind string) *huma.Param {
		return &huma.Param{Name: name, In: "query", Schema: &huma.Schema{Type: kind}}
	}
	return []*huma.Operation{
		{
			OperationID: api.StreamEventsID, Method: http.MethodGet, Path: api.EventsPath,
			Responses: answers("The event `ready`, then `add`, `update`, `delete` and `query`.", of(reflect.TypeFor[wire.Event]())),
		},
		{
			OperationID: api.StreamContextID, Method: http.MethodGet, Path: api.ContextPath,
			Parameters: []*huma.Param{
				param("query", huma.TypeString), param("block", huma.TypeString),
				param("budget", huma.TypeInteger), param("limit", huma.TypeInteger), param("follow", huma.TypeBoolean),
			},
			Responses: answers("A `result` event for each result, then `context`. With follow, the same after each change.",
				of(reflect.TypeFor[wire.Result]()), of(reflect.TypeFor[StreamedContext]())),
		},
	}
}
