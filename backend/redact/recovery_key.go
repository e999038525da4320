package redact

import (
	"strings"

	"cairn/backend/paperkey"
)

const (
	recoveryKind = "cairn-recovery-key"
	groupSize    = 4
	// leastGroups, of a key's fourteen, also catches one that is cut short.
	leastGroups = 10
)

var groupGaps = newCharset("- \t\r\n")

// findRecoveryKeys finds Cairn's own, however its groups are set apart. A key is so long that a look every few words meets it.
func (s *scan) findRecoveryKeys() {
	const stride = (leastGroups - 2) * (groupSize + 1)
	text := s.text
	for i := stride / 2; i < len(text); i += stride {
		inGroup := groupGaps.skip(text, i, 8)
		start := alnums.skipBack(text, inGroup, groupSize+1)
		if !isGroup(text, start) {
			continue
		}
		for isGroup(text, groupGaps.skipBack(text, start, 8)-groupSize) {
			start = groupGaps.skipBack(text, start, 8) - groupSize
		}
		end, groups, mixed := start, 0, 0
		for next := start; isGroup(text, next); next = groupGaps.skip(text, end, 8) {
			end, groups = next+groupSize, groups+1
			if group := text[next:end]; digits.count(group) > 0 && !hexDigits.all(group) && (uppers.count(group) == 0 || lowers.count(group) == 0) {
				mixed++
			}
		}
		// Words have no digits, and a dump of bytes no letter past F.
		if groups >= leastGroups && mixed >= 3 && !strings.Contains(text[start:end], "0x") || paperkey.Spells(text[start:end]) {
			s.add(start, end, recoveryKind, byFormat)
		}
		i = max(i, end-stride/2)
	}
}

func isGroup(text string, i int) bool {
	return i >= 0 && !alnums[at(text, i-1)] && alnums.skip(text, i, groupSize+1) == i+groupSize
}
