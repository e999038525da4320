package evaluation

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"cairn/backend/memory"
)

type longMemEvalItem struct {
	ID       string   `json:"question_id"`
	Type     string   `json:"question_type"`
	Question string   `json:"question"`
	Date     string   `json:"question_date"`
	Dates    []string `json:"haystack_dates"`
	Sessions [][]struct {
		Role      memory.Role `json:"role"`
		Content   string      `json:"content"`
		HasAnswer bool        `json:"has_answer"`
	} `json:"haystack_sessions"`
}

func readLongMemEval(r io.Reader, visit func(History) error) error {
	return eachRecord(r, func(number int, item longMemEvalItem) error {
		h, err := item.history(number)
		if err != nil {
			return err
		}
		return visit(h)
	})
}

func (item *longMemEvalItem) history(number int) (History, error) {
	h := History{Name: cmp.Or(item.ID, strconv.Itoa(number))}
	if len(item.Sessions) == 0 || len(item.Dates) != len(item.Sessions) {
		return h, malformed(`Item %d has %d "haystack_sessions" and %d "haystack_dates".`, number, len(item.Sessions), len(item.Dates))
	}
	question := Question{Text: item.Question, Category: cmp.Or(item.Type, "other")}
	for i, date := range append(slices.Clip(item.Dates), item.Date) {
		at, ok := parseTime(date)
		if !ok {
			return h, malformed(`Item %d has the date %q, which is not like "2023/05/30 (Tue) 23:40".`,
				number, memory.Head(date, memory.MaxNameRunes))
		}
		if h.Now = at; i == len(item.Sessions) {
			break
		}
		for j, turn := range item.Sessions[i] {
			// By position: the file's own ids of sessions repeat, and those with the answer say so.
			m := Message{
				Conversation: fmt.Sprint("session-", i+1), ID: fmt.Sprint(i+1, ":", j+1), Role: turn.Role, Time: at, Text: turn.Content,
			}
			if h.Messages = append(h.Messages, m); turn.HasAnswer {
				question.Evidence = append(question.Evidence, Evidence{ID: m.ID})
			}
		}
	}
	// Its authors leave the abstention questions out of retrieval scores.
	if strings.HasSuffix(item.ID, "_abs") || len(question.Evidence) == 0 || strings.TrimSpace(item.Question) == "" {
		h.Skipped = 1
	} else {
		h.Questions = []Question{question}
	}
	return h, nil
}
