package echo

import (
	"math"
	"slices"

	"cairn/backend/index"
	"cairn/backend/memory"
)

const (
	// What is said in the exchange in which the user told the fact is probably about it.
	sameExchangeGain = 0.3
	// So is the next one, if it has any of its words. A vector tells that better, where there is one.
	nextExchangeGain = 0.25
	// So, less surely, is the answer to any other turn that gives it away.
	answerGain = 0.04
	// It is mostly users who bring a private matter up again.
	perRequest = 0.09
	// The vector of a text under plentyBytes is near many things by chance. Each halving costs perHalving, down to leastBytes.
	plentyBytes, leastBytes, perHalving = 120, 40, 0.115
	// A reply up to this long is about one thing, and its advice gives that away without naming it.
	wholeReplyBytes = 1600
	// A reply with fewer telling words than this, none of them rare or the fact's, only acknowledges.
	leastReplyWords = 4
	// One below this cosine answers another part of the request.
	elsewhere = 0.1
	// A turn that scores less than this by itself is not worth a person's time, however near it is.
	remote = 0.15
	// From this cosine on, meaning confirms what the words suggest.
	agreeing = 0.55
)

// A Turn is one message of a stretch of conversation.
type Turn struct {
	Text string
	Role memory.Role
	Work bool
	// Source is where it is known to say the fact, and Others where other memories were drawn from it.
	Source, Others []memory.Span
	// Later says that it was said after the fact was withheld.
	Later bool
}

func (t *Turn) asks() bool { return t.Role == memory.User && !t.Work }

// weighed is a turn with all that has been worked out about it.
type weighed struct {
	Turn
	text     *Text
	restated []memory.Span
	passages []likeness
	closest  float32
	// request is the turn that began its exchange, if the stretch has that, and replies are a request's.
	request *weighed
	replies []*weighed
	gain    float32
	// wary says that more is needed: it was said afterwards, or the fact is a lesson.
	wary bool
	// tells says that the user told the fact in it, and gives that it has been found to give the fact away.
	tells, gives bool
}

// Conversation weighs consecutive turns. told says that the fact is the user's, and not a lesson from an assistant's work:
// the work around a lesson is on its subject, and gives nothing away by that.
func (g *Gauge) Conversation(turns []Turn, told bool) []Verdict {
	all := make([]*weighed, len(turns))
	var request, before *weighed
	for i, turn := range turns {
		w := &weighed{Turn: turn, text: NewText(turn.Text), passages: g.passages(turn.Text, turn.Work), wary: turn.Later || !told}
		all[i], w.restated = w, g.Restatements(w.text)
		for _, l := range w.passages {
			w.closest = max(w.closest, l.near)
		}
		if turn.asks() {
			before, request = request, w
			w.tells = told && len(turn.Source)+len(w.restated) > 0
		} else if w.request = request; request != nil && !turn.Work {
			request.replies = append(request.replies, w)
		}
		switch {
		case request != nil && request.tells:
			w.gain = sameExchangeGain
		case before != nil && before.tells && g.Matter.Values == nil:
			w.gain = nextExchangeGain
		}
	}
	verdicts := make([]Verdict, len(all))
	for i, w := range all {
		if w.request != nil && w.request.gives {
			w.gain = max(w.gain, answerGain)
		}
		verdicts[i] = g.judge(w, told)
		w.gives = told && verdicts[i].Level >= Likely
	}
	return verdicts
}

func (w *weighed) partner() (cosine float32) {
	if w.request != nil {
		return w.request.closest
	}
	for _, reply := range w.replies {
		cosine = max(cosine, reply.closest)
	}
	return cosine
}

// answersFact reports whether it is the first reply to a turn that tells the fact.
func (w *weighed) answersFact() bool {
	return w.request != nil && w.request.tells && len(w.request.replies) > 0 && w.request.replies[0] == w
}

func (g *Gauge) judge(w *weighed, told bool) (v Verdict) {
	v.Add(Certain, slices.Concat(w.Source, w.restated)...)
	said := slices.Clone(v.Sure)
	if len(said) > 0 && !w.asks() && onlyAcknowledges(memory.Mask(w.Text, memory.Gaps(said), " ")) {
		return v
	}
	for _, l := range w.passages {
		level := g.levelIn(w, l, &v)
		switch {
		case w.asks() || !told && !w.Work:
			// People put many things in one message, and so does a report on work.
			if level > Possible {
				v.Add(sureness(level, w), g.tellingSentences(w.text, l.Span, slices.Concat(said, w.Others))...)
				v.Add(Likely, g.besideOthers(w, l, said)...)
				v.Add(Likely, g.restatingOthers(w, l, said)...)
				v.Add(Possible, l.Span)
			} else {
				v.Add(level, l.Span)
			}
		default:
			v.Add(level, l.Span)
		}
	}
	isReply := !w.asks() && !w.Work
	if isReply && told && v.Level >= Likely && len(w.Text) <= wholeReplyBytes {
		whole := Verdict{Score: v.Score}
		whole.Add(v.Level, memory.Span{End: len(w.Text)})
		return whole
	}
	return v
}

func onlyAcknowledges(reply string) bool {
	terms := tellingTerms(reply)
	return len(terms) < leastReplyWords && !slices.ContainsFunc(terms, func(t index.Term) bool { return rarity(t) >= rareFrom })
}

// sureness is that of a passage's telling sentences. Of several, some may only be near the fact.
func sureness(level Level, w *weighed) Level {
	if len(w.text.each()) > 1 {
		return Likely
	}
	return level
}

// scoreIn adds to a passage's score what its turn says of it.
func (g *Gauge) scoreIn(w *weighed, l likeness) float32 {
	if l.embedded && !w.wary {
		halvings := math.Log2(plentyBytes / float64(min(max(l.End-l.Start, leastBytes), plentyBytes)))
		byChance := w.asks() || l.weighty == 0 || !l.personal
		l.near += perRequest*oneIf(w.asks()) - perHalving*float32(halvings)*oneIf(byChance)
		l.personal = l.personal || w.request != nil && person().MatchString(w.request.Text)
	}
	return g.score(l, w.partner())
}

// levelIn weighs one passage of a turn, and notes the turn's best score.
func (g *Gauge) levelIn(w *weighed, l likeness, v *Verdict) Level {
	const sentenceGain = 0.1
	alone := g.scoreIn(w, l)
	if score := alone + w.gain; score < likelyFrom && score+sentenceGain >= likelyFrom && !w.wary {
		alone = g.scoreIn(w, g.closer(w.text, l))
	}
	inExchange := w.gain == sameExchangeGain
	if w.wary && !inExchange && !g.plainlyIn(l) {
		alone -= waryCost
	}
	v.Score = max(v.Score, alone+w.gain)
	level := levelOf(alone + w.gain)
	if g.plainlyIn(l) && l.embedded && l.cosine >= agreeing {
		level = Certain
	}
	if level == Possible && alone < remote {
		level = Unrelated
	}
	if w.wary && levelOf(alone+waryCost) >= Likely {
		level = max(level, Possible)
	}
	switch {
	case !inExchange && level > Possible && g.rivalled(w.text, l.Span):
		return Possible
	case !w.answersFact():
		return level
	case l.rare || l.embedded && l.cosine >= likelyFrom:
		return Certain
	case l.share == 0 && (l.embedded && l.cosine < elsewhere || onlyAcknowledges(w.Text)):
		return Unrelated
	case l.Start == 0:
		return max(level, Likely)
	default:
		return level
	}
}
