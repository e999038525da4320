package sift

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cairn/backend/index"
)

// kinds tell small talk from news, whatever its topic: whom it is about, and whether it points, gushes, hopes or dates.
// Their weights are learnt.
var kinds = []string{
	"you your yours youre youve youll youd",
	"i im ive my we weve our me",
	"it its them there these those this that thats they their her him his one ones",
	"awesome amazing great cool fun lovely incredible wonderful nice beautiful special best blast fantastic perfect good tough " +
		"inspiring rewarding",
	"so really such truly super totally definitely just always sure",
	"feel feels feeling felt proud glad grateful thankful happy excited stoked lucky hope hoping joy peace mean means appreciate",
	"something some stuff thing things people everyone others anything everything life experience experiences moment moments way",
	"ill will id would could should must gonna let might",
	"last ago since yesterday recently every year years month months week weeks",
	"two three four five six seven eight nine ten",
	"got went took bought won had made",
	"support supportive supporting help helps helped helping keep keeps make makes bring brings give gives remind reminds",
}

var kindOf = sync.OnceValue(func() map[string]string {
	byWord := map[string]string{}
	for i, words := range kinds {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = "kind " + strconv.Itoa(i)
		}
	}
	return byWord
})

// WithKinds adds to a statement's features how often each kind of word comes, and which kinds open and close it.
func WithKinds(f Features, text string) Features {
	f, found := slices.Clone(f), index.Words(spelling.Replace(text))
	for i, word := range found {
		if found[i] = kindOf()[word]; found[i] == "" && len(word) > 4 && (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")) {
			found[i] = "kind " + word[len(word)-2:]
		}
	}
	if len(found) > 0 {
		f.add(0.5, "first "+found[0], "last "+found[len(found)-1])
	}
	counts := map[string]int{}
	for _, kind := range found {
		counts[kind]++
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		f.add(math.Sqrt(float64(min(counts[kind], 3))), "has "+kind)
	}
	f.add(math.Sqrt(float64(len(name().FindAllStringIndex(text, 3)))), "names")
	return f
}
