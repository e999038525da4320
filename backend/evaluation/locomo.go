package evaluation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/memory"
)

var (
	locomoCategories = map[float64]string{1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}
	locomoSession    = regexp.MustCompile(`^session_(\d+)$`)
	// The published labels have a few slips: several ids in one string, "D:11:26" and "D30:05".
	locomoTurnID = regexp.MustCompile(`D:?0*(\d+):0*(\d+)`)
)

type locomoItem struct {
	Name         string                     `json:"sample_id"`
	Conversation map[string]json.RawMessage `json:"conversation"`
	QA           []struct {
		Question string      `json:"question"`
		Evidence []string    `json:"evidence"`
		Category json.Number `json:"category"`
	} `json:"qa"`
}

func readLoCoMo(r io.Reader, visit func(History) error) error {
	return eachRecord(r, func(number int, item locomoItem) error {
		h := History{Name: cmp.Or(item.Name, strconv.Itoa(number))}
		for _, session := range item.sessions() {
			if err := item.addSession(&h, session); err != nil {
				return malformed("In item %d, %s cannot be read: %s.", number, session, explain(err))
			}
		}
		if len(h.Messages) == 0 {
			return malformed(`Item %d has no turns in its "conversation".`, number)
		}
		for _, qa := range item.QA {
			evidence := locomoEvidence(qa.Evidence)
			if len(evidence) == 0 || strings.TrimSpace(qa.Question) == "" {
				h.Skipped++
				continue
			}
			category, _ := qa.Category.Float64()
			h.Questions = append(h.Questions,
				Question{Text: qa.Question, Category: cmp.Or(locomoCategories[category], "other"), Evidence: evidence})
		}
		return visit(h)
	})
}

// sessions returns the keys of the sessions, in the order of their numbers.
func (item *locomoItem) sessions() []string {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(item.Conversation)), func(key string) bool {
		return !locomoSession.MatchString(key)
	})
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return keys
}

func (item *locomoItem) addSession(h *History, session string) error {
	var turns []struct {
		Speaker string `json:"speaker"`
		ID      string `json:"dia_id"`
		Text    string `json:"text"`
	}
	if err := json.Unmarshal(item.Conversation[session], &turns); err != nil {
		return err
	}
	var date string
	_ = json.Unmarshal(item.Conversation[session+"_date_time"], &date) // a missing one fails below
	began, ok := parseTime(date)
	if !ok {
		return fmt.Errorf(`its date is %q, not like "1:56 pm on 8 May, 2023"`, memory.Head(date, memory.MaxNameRunes))
	}
	for i, turn := range turns {
		if turn.ID == "" {
			return fmt.Errorf(`turn %d has no "dia_id"`, i+1)
		}
		// Both speakers are people.
		h.Messages = append(h.Messages, Message{session, locomoIDs(turn.ID)[0], memory.User, turn.Speaker, began, turn.Text})
	}
	if began.After(h.Now) {
		h.Now = began
	}
	return nil
}

// locomoEvidence keeps a label that names no turn, which then counts as never found.
func locomoEvidence(labels []string) (evidence []Evidence) {
	for _, label := range labels {
		for _, id := range locomoIDs(label) {
			if piece := (Evidence{ID: id}); id != "" && !slices.Contains(evidence, piece) {
				evidence = append(evidence, piece)
			}
		}
	}
	return evidence
}

func locomoIDs(label string) (ids []string) {
	for _, match := range locomoTurnID.FindAllStringSubmatch(label, -1) {
		ids = append(ids, "D"+match[1]+":"+match[2])
	}
	if ids == nil {
		return []string{strings.TrimSpace(label)}
	}
	return ids
}
