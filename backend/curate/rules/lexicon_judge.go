package rules

import "cairn/backend/curate/rules/prose"

// scaffolding says that something changed or is to be done, and not what.
var scaffolding = prose.NewList(`
	switched|switching|changed|migrated|upgraded|downgraded|replaced|became|raised|lowered|increased|decreased|reduced|bumped|rescheduled|postponed
	anymore|instead|nowadays|henceforth|decided|decision|chose|todo|please|again|moved|rose|stand|longer|left|grown|sold|dropped|ditched|extended|shortened
	these days, going forward, from now on, any more, used to, went|gone up|down|back, took|taken|takes over, remind me, need|needs to, make sure
	mehr|inzwischen|nun|desormais|ya|再`)

// endingVerbs say that what follows is over. After a "swap" comes what takes its place.
var endingVerbs = prose.NewList(`
	end = no longer|more, stopped|quit|left|sold|ditched|abandoned|uninstalled|cancelled|canceled|retired|removed|decommissioned|deprecated|resigned
	gave|given up, used to, got rid of, broke|split up with, done with, came|moved|am|is off, moved out|away, instead of, shut down, ya no, 不再|戒了
	swap = replaced|swapped|dropped|replaces|traded`)

var (
	shifts      = prose.NewList(`switched|moved|migrated|changed|upgraded|downgraded|went|renamed|raised|lowered|increased|reduced|bumped|over|relocated|rescheduled|switch|move|migrate`)
	anymore     = prose.NewList(`anymore|mehr|plus, any more|longer`)
	phraseEnds  = prose.NewList(`comma|;|—|.|(|and|but|because|so|since|now|after|last|ago|und|et|y`)
	swapEnds    = prose.NewList(`to|with|for|by|in`)
	additions   = prose.NewList(`also|too|another|additionally|besides|second|auch|aussi|tambien|也|还, as well, on the side, in addition`)
	bygones     = prose.NewList(`previously|formerly|originally|lived|worked|studied|born|fruher, grew up, back in, as a child|kid|student, when i was, years ago`)
	plans       = prose.NewList(`will|might|maybe|considering|planning|plans|wants|want|hoping|soon|thinking|evaluating, plan|going to, next week|month|year, is|am|are moving`)
	completions = prose.NewList(`done|finished|completed|complete|sorted|submitted|sent|paid|merged|shipped|fixed|resolved|filed|erledigt|termine|hecho|完成`)
	unfinished  = prose.NewList(`started|began|tried|failed|forgot|postponed|delayed|yet|still|half|blocked|asked|scheduled|planned|discussed|due|needs|need`)
	comparisons = prose.NewList(`prefer|prefers|rather|better|than|over`)
	exceptions  = prose.NewList(`except|unless|but|only|if|until`)
	partTimes   = prose.NewList(`weekends|saturdays|sundays|summer|summers|winter|evenings|part-time|volunteer|freelance|sometimes|during`)
	groups      = prose.NewList(`club|team|gym|choir|band|group|class|course|committee|board|society|league|project|call|meeting|library`)
	regions     = prose.NewList(`
	germany|france|spain|italy|portugal|japan|canada|india|brazil|mexico|australia|ireland|scotland|sweden|norway|poland|netherlands|austria|belgium|england
	uk|usa|europe|china|switzerland|denmark|finland|wales|california|texas|district|neighbourhood|neighborhood|street|road|quarter|area|north|south|east|west`)
	conjunctions  = prose.NewList(`and|und|et|;`)
	reschedulings = prose.NewList(`rescheduled|postponed|cancelled|canceled|verschoben|slipped|delayed, moved|pushed|changed to|back, called off, brought forward`)
	upheavals     = prose.NewList(`
	switched|migrated|replaced|renamed|rescheduled|postponed|cancelled|canceled|removed|dropped|retired|decommissioned|deprecated|closed|ended|disabled
	abandoned|scrapped|died|expired|lifted|changed|moved|anymore|instead|healed|recovered|reverted
	fixed|resolved|repaired|stopped|quit|sold|replace|promoted|pushed|grown|swapped|upgraded|transferred|increased|reduced|withdrew|换|改|搬|涨|降
	rewritten|rewrote|downgraded|finished|split|extended|lowered|raised|sunset|archived|ditched|converted|ported|outgrew|lost, pulled|dropped|backed out, split|broke up, no longer, took over, shut down, passed away, paid off, is over|gone`)
	presentChanges = prose.NewList(`now|nowadays|jetzt|maintenant|ahora|现在, these days, after all, any more, from now on, going forward, down|up|back to`)
	acquaintances  = prose.NewList(`friend|colleague|coworker|teammate|neighbour|neighbor|cousin|aunt|uncle|client|customer`)
	whereabouts    = prose.NewList(`in|under|with|behind|inside|at`)
	keepings       = prose.NewList(`hosted|deployed|written|owned|managed|led|maintained, run by`)
	durations      = prose.NewList(`ms|second|seconds|minute|minutes|hour|hours|day|days|week|weeks|month|months|year|years`)
	measures       = prose.NewList(`port|version|room|floor|level|code|limit|size|extension|gate|platform|age|grade|timeout|rent|desk|bay|only|around|least|most`)
	timetabled     = prose.NewList(`is|are|starts|begins|ends|opens|closes|runs|wake|wakes|meets|ist|est|es, get|gets up`)
	ages           = prose.NewList(`am|is|turned`)
	handovers      = prose.NewList(`took|taken|takes|handed over, replaced|succeeded`)
	possessives    = prose.NewList(`his|her|their`)
	formerly       = prose.NewList(`used to be|cost|take`)
	// confinements hold an ending to certain times: "stopped drinking tea after lunch".
	confinements = prose.NewList(`after|before|at breakfast|lunch|dinner|noon|midday|bed|bedtime|night|work|home, during|online, in the morning|mornings|evening|evenings, on weekdays|weekends, for lent`)
	disposals    = prose.NewList(`sold`)
	havings      = prose.NewList(`have|has|own|owns|drive|drives|ride|rides|use|uses|bought|got|run|runs|keep|keeps|is|are`)
	consumings   = prose.NewList(`use|eat|drink|play`)
	activities   = prose.NewList(`live|work|drive|drink|eat|play|own|pay|weigh`)
	mishaps      = prose.NewList(`dropped my, left my phone|laptop|bike|car|keys|bag|wallet|glasses|coat|umbrella|charger|passport|card, left home|work|early`)
	ownThings    = prose.NewList(`project|team|repo|repository|codebase|company`)
	genericNames = prose.NewList(`api|ci|pr|prs|url|ui|db|id|tls|ssl|cli|sdk|os|ide|am|pm|utc|eur|usd|gb|mb|port`)
	timeWords    = prose.NewList(`last|next|week|month|year|ago|yesterday|today|since|every|each|per|day|morning|daily|o'clock`)
	directed     = prose.NewList(`to|from|before|after|over|in|for`)
	serials      = prose.NewList(`
	note|notes|ticket|issue|item|step|chapter|number|entry|record|row|memory|fact|task|bug|pr|case|episode|part|lesson|sprint|day|week|message|order|invoice|#`)
	soleRoles  = prose.NewList(`owns|leads|runs|manages|heads|lead|owner|head|maintainer|chair|responsible|charge|maintains|handles`)
	placements = prose.NewList(`hosted|deployed|stored|kept|located|written|owned|managed|led|maintained|parked|lives|live, runs|run|is|are on|in|at|under|by`)
	collectors = prose.NewList(`
	like|likes|love|loves|enjoy|enjoys|hate|hates|speak|speaks|know|knows|allergic|play|plays|own|owns|have|has|visited|learning|studying|read|reads|collect
	depends|depend|supports|support|needs|requires|calls|includes|teaches|teach|mentors|reviews|friend|friends|mag|spreche|aime|parle|gusta|hablo|喜欢|过敏`)
	singulars = prose.NewList(`
	favourite|favorite|preferred|default|main|primary|name|named|called|code|password|word|address|timezone|version|title|deadline|limit|minimum|maximum
	editor|status|goal|prefer|prefers|only|current|email|url|hostname|number`)
	exclusiveSorts = prose.NewList(`indentation|theme|diet|status|length|switch|access|need|period|season|size|manner|automation|units|place-of-work|merging|case|quotes`)
)

// lightVerbs carry a value without saying much of their own.
var lightVerbs = prose.NewList(`
	use|uses|using|used|run|runs|running|go|goes|going|went|set|get|gets|got|make|makes|take|takes|taking|do|doing|hosted|deployed|built|written|stored|kept
	work|works|working|live|lives|living|based|happens|held|starts|start|costs|cost|pay|pays|pinned|picked|own|owns|drive|drives|handled|managed|everything
	drink|drinking|eat|eating|play|playing|turned|old|years|scheduled|due|capped|cut|pushed|updated|renamed|started|being|want|wants|keep|grown|planned|weigh|weighs|down|back`)

// opposites are sets of words of which one rules out the others.
var opposites = prose.NewList(`
	length = short|brief|concise|terse|long|detailed|verbose|thorough
	switch = enabled|disabled
	access = public|private
	need = optional|mandatory
	period = hourly|nightly|weekly|fortnightly|biweekly|monthly|quarterly|yearly|annually
	manner = formal|casual|informal
	automation = manual|manually|automatic|automatically
	rank = junior|senior|principal
	units = metric|imperial|celsius|fahrenheit
	place-of-work = remote|remotely|onsite|on-site|hybrid
	merging = squash|rebase
	case = camelcase|snake_case|kebab-case|pascalcase
	hours = mornings|afternoons|evenings|nights|early|late
	seat = aisle|window`)

var frequencies = prose.NewList(`
	often = always|usually|often|regularly
	seldom = rarely|seldom|sometimes|occasionally`)

var prepositions = prose.NewList(`
	in = in|on|at|im|en
	to = to|into|nach
	from = from
	for = for
	as = as
	with = with|using
	by = by
	over = over|than
	before = before
	after = after
	since = since|seit|depuis|desde
	about = about
	under = under`)

// states are ways of living, and upsets what would not fit with the one of the same label.
var states = prose.NewList(`
	meatless = vegan|vegetarian
	single = am|is single
	paired = married|engaged|dating|girlfriend|boyfriend
	jobless = unemployed, looking for a job, job hunting, between jobs
	employed = work|works at|for|as
	studying = student|studying
	expecting = pregnant|expecting
	renting = rent|rents|renting a|an
	sober = teetotal|sober
	petless = no pets, not have _|any pets
	carless = no car, not have|own a car
	childless = no kids|children, not have _|any kids|children
	commuting = from|in the office`)

var upsets = prose.NewList(`
	meatless = eat|eats|eating meat|fish|chicken|steak|beef
	single = married|engaged|dating|girlfriend|boyfriend
	paired = divorced|separated|widowed, broke|split up, am|is single
	jobless = hired, new job, accepted|signed an|the|a offer|job|contract, work|works|started|job at
	employed = retired|unemployed|fired|resigned, laid off, quit|lost|left my|the|their job, went freelance, new job
	studying = graduated, dropped out, finished my|the degree|phd|studies
	expecting = born, gave birth, had the|a baby
	renting = bought a|an house|flat|apartment|home
	sober = drink|drinks wine|beer
	petless = dog|cat|puppy|kitten|adopted
	carless = bought|drive|drives|leased a|an
	childless = son|daughter|baby
	commuting = remote|remotely`)

// partials show that a deed was not the whole task, or not this one.
var partials = prose.NewList(`another|half|part|some|partly|old|previous|other|once|last|ago|his|her|their|s`)

var (
	// spares single out one of several.
	spares = prose.NewList(`old|other|spare|second|previous, one of`)
	// nationalityEndings are how a capitalised word shows that it may be no name.
	nationalityEndings = []string{"ish", "ian", "ese", "can", "man", "nch", "tch"}
)
