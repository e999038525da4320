package prose

var selves = NewList(`i|we|user|ich|wir|je|nous|yo|我|我们, the user|team, der nutzer|benutzer, l'utilisateur, el usuario, 用户`)

var statementLeads = NewList(`
	decision|decided|todo|task|update|note|done|reminder|preference|rule|correction :, actually|btw|fyi|please, from now on, going forward, these days`)

var bareOpenings = NewList(`been|allergic|based|born|vegan|vegetarian|married|single|not|am|is|has|have|does|do|can|will|vivo|trabajo|soy|tengo|estoy|ya|no|me`)

var afterVerbs = NewList(`the|a|an|on|at|to|from|every|our|my|all|after|via|through`)

var determiners = NewList(`the|a|an|my|our|his|her|their|s|this|that|each|every|to`)

// Auxiliaries are the English verbs that help another, and their like in other languages.
var Auxiliaries = NewList(`am|is|are|was|were|has|have|had|do|does|did|will|can|must|should|shall|ist|sind|hat|est|sont|es|esta|son|是`)

// Adverbs may stand between a subject and its verb.
var Adverbs = NewList(`
	also|always|never|usually|normally|generally|typically|often|mostly|mainly|primarily|rarely|seldom|only|really|just|still|now|currently
	recently|finally|already|actually|absolutely|strongly|much|definitely|totally|honestly|kinda|both|all|officially|even|exclusively|truly
	new|current|regularly|sometimes|occasionally|successfully|completely|personally|jetzt|ahora|maintenant|现在|已经|longer, no longer`)

// Verbs are those that lasting statements are mostly made with.
var Verbs = NewList(`
	use|uses|run|runs|live|lives|work|works|need|needs|require|requires|depend|depends|own|owns|lead|leads|manage|manages|handle|handles
	like|likes|love|loves|hate|hates|prefer|prefers|enjoy|enjoys|dislike|dislikes|want|wants|drive|drives|speak|speaks|play|plays|teach|teaches
	study|studies|go|goes|take|takes|eat|eats|drink|drinks|cost|costs|start|starts|begin|begins|end|ends|expire|expires|happen|happens
	listens|serves|stores|hosts|maintains|reports|belongs|talks|calls|sends|writes|reads|supports|targets|follows|keeps|holds|contains|says
	meets|opens|closes|pays|earns|weighs|sits|points|connects|relies|ships|deploys|builds|publishes|gets|turns|stays|lasts|renews|attends
	covers|allows|accepts|returns|rotates|retries|logs|comes|wakes|swims|rides|cycles|smokes|wears|avoids|reviews|approves|heads|coaches
	get|belong|happen|launches|limits|hit|hits|knows|thinks|believes|claims|suggests|recommends|subscribes|develops|looks|owes|signs|terminates|proxies
	quit|resides|rents|commutes|trains|volunteers|sleeps|exposes|provides|consumes|powers|includes|means|stands|replaces|charges|arrives|leaves
	wohnt|lebt|arbeitet|heißt|heisst|mag|lauft|kostet|betragt|nutzt|habite|vit|travaille|aime|coute|utilise|vive|trabaja|tiene|cuesta|usa|住|喜欢|叫|在`)

// Kin are the people and animals in someone's life. Someone has only one of those labelled "one".
var Kin = NewList(`
	one = wife|husband|partner|spouse|girlfriend|boyfriend|fiance|fiancee|mother|mom|mum|father|dad|manager|boss|landlord|landlady|dentist
	doctor|gp|therapist|accountant|lawyer|vet|supervisor|advisor|mentor|coach|trainer|physio|cto|ceo|frau|mann|mutter|vater|chef|femme|mari|mere|pere
	esposa|esposo|marido|madre|padre|jefe|妈妈|爸爸|老婆|老公|妻子|丈夫|老板
	many = sister|brother|son|daughter|kid|kids|child|children|baby|twins|parents|friend|friends|colleague|coworker|teammate|neighbour|neighbor
	aunt|uncle|cousin|niece|nephew|grandma|grandmother|grandpa|grandfather|grandson|granddaughter|roommate|flatmate|family|client|cofounder
	co-founder|mother-in-law|father-in-law|sister-in-law|brother-in-law|dog|cat|puppy|kitten|rabbit|parrot|horse|pet|teacher|tutor|nanny|toddler|youngest|eldest|oldest|inlaws|in-laws|stepson|stepdaughter|intern|ex
	schwester|bruder|sohn|tochter|hund|katze|soeur|sœur|frere|fils|fille|chien|hermana|hermano|hijo|hija|perro|gato|tante|onkel|oma|opa|tia|tio|abuela|abuelo|suegra|suegro|gata|perra|freundin|copine|novia|novio|姐姐|妹妹|哥哥|弟弟|儿子|女儿|猫|狗
	mother|father|sister|brother|son|daughter in law, greyhound|labrador|terrier|spaniel|collie|poodle|beagle|retriever|hamster|tortoise|pony, best friend
	cleaner|childminder|babysitter|builder|solicitor|nina|nino`)

// Attributes are what a subject has only one of at a time.
var Attributes = NewList(`
	home = moved into, live|lives|living|based|reside|resides|settled|located _|now in, moved|relocated _|back|house|over to, moved|relocated from
	wohne|wohnt|wohnen|lebe|lebt _|jetzt|nun in, habite|habitons|vis|vit _|maintenant a|en, vivo|vive|vivimos _|ahora en, 住在|搬到|搬去, mude|mudo|demenage a, bin|sind|ist nach
	employer = work|works|working|employed _|now at|for, joined, started _|working at, job|position|role at|with, hired by|at, am|is now at
	arbeite|arbeitet _|jetzt|nun bei, travaille _|maintenant chez|pour, trabajo|trabaja _|ahora en|para
	job = work|works|working _|now as, promoted to, arbeite|arbeitet als, travaille comme, trabajo|trabaja como|de
	car = drive|drives|driving _|now a|an, fahre|fahrt ein|einen
	name = call me, go|goes by, be called|addressed, heiße|heisse|heißt, m'appelle, me llamo, 叫
	manager = report|reports|reporting _|now to, my manager|boss is _|now
	spouse = married|engaged to
	school = study|studies|studying|enrolled at
	bank = bank|banks with`)

var changeWords = NewList(`
	now|anymore|instead|nowadays|new|again|henceforth, no longer|more, any more|longer, these days, going forward, from now on, as of, used to, after all, down|up|back to, grown|replace|transferred
	moved|moving|relocated|switched|switching|changed|migrated|upgraded|downgraded|replaced|replaces|renamed|became|promoted|rescheduled|postponed
	stopped|quit|left|sold|dropped|cancelled|canceled|ended|finished|done|completed|retired|removed|raised|lowered|increased|decreased|reduced|bumped
	took|taken|takes over, gave|given up, went|gone up|down|back, pushed|extended|shortened|updated|swapped|ditched|turned|cut|reverted|rose
	jetzt|nun|inzwischen|umgezogen|gezogen|gewechselt|mehr|maintenant|desormais|demenage|plus|ahora|ya|mude|现在|不再|搬|改|换|涨|降|rewritten|rewrote`)

var synonyms = NewList(`
	smoke = smoker
	movie = film|films|movies
	directly = straight
	subscribe = subscription
	like = love|loves|enjoy|enjoys|adore|adores|fond|fan|keen
	postgres = postgresql|psql
	kubernetes = k8s
	javascript = js
	typescript = ts
	go = golang
	database = db|databases|dbs
	repository = repo|repos
	production = prod
	mother = mom|mum
	father = dad
	manager = boss
	favourite = favorite|fave|preferred
	colour = color
	apartment = flat
	allergic = allergy|allergies
	live = reside|resides|based
	work = employed
	need = require|requires|required
	named = called|name
	buy = purchased|purchase
	standup = stand-up
	email = e-mail
	cancel = cancelled|canceled`)
