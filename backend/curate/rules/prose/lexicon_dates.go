package prose

var months = NewList(`
	1 = january|jan|januar|janvier|enero
	2 = february|feb|februar|fevrier|febrero
	3 = march|mar|marz|mars|marzo
	4 = april|apr|avril|abril
	5 = may|mai|mayo
	6 = june|jun|juni|juin|junio
	7 = july|jul|juli|juillet|julio
	8 = august|aug|aout|agosto
	9 = september|sep|sept|septembre|septiembre
	10 = october|oct|oktober|octobre|octubre
	11 = november|nov|novembre|noviembre
	12 = december|dec|dezember|décembre|diciembre`)

var weekdays = NewList(`
	0 = sunday|sonntag|dimanche|domingo|周日|星期天
	1 = monday|montag|lundi|lunes|周一|星期一
	2 = tuesday|dienstag|mardi|martes|周二|星期二
	3 = wednesday|mittwoch|mercredi|miercoles|周三|星期三
	4 = thursday|donnerstag|jeudi|jueves|周四|星期四
	5 = friday|freitag|vendredi|viernes|周五|星期五
	6 = saturday|samstag|samedi|sabado|周六|星期六`)

var namedTimes = NewList(`
	-2 day = the day before yesterday, vorgestern|avant-hier|anteayer|前天
	-1 day = yesterday _|morning|afternoon|evening, last night, gestern|hier|ayer|anoche|昨天|昨日|ieri|ontem|gisteren|вчера
	0 day = today|tonight, this morning|afternoon|evening, heute|aujourd'hui|hoy|今天|今日|oggi|hoje|сегодня
	1 day = tomorrow _|morning|afternoon|evening|night, morgen|demain|manana|明天|明日|domani|amanha|завтра
	2 day = the day after tomorrow, ubermorgen|apres-demain|后天, pasado manana
	-1 week = last week|weekend, letzte woche, la semaine derniere, la semana pasada, 上周|上个星期|先週
	0 week = this week|weekend, diese woche, cette semaine, esta semana, 这周|本周|今週
	1 week = next week|weekend, nachste woche, la semaine prochaine, la proxima semana, la semana que viene, 下周|下个星期|来週
	-1 month = last month, letzten monat, le mois dernier, el mes pasado, 上个月|先月
	0 month = this month, diesen monat, ce mois-ci, este mes, 这个月|今月
	1 month = next month, nachsten monat, le mois prochain, el proximo mes, el mes que viene, 下个月|来月
	-1 year = last year, letztes jahr, l'annee derniere, l'an dernier, el ano pasado, 去年
	0 year = this year, dieses jahr, cette annee, este ano, 今年
	1 year = next year, nachstes jahr, l'annee prochaine, el proximo ano, 明年|来年`)

var units = NewList(`
	day = day|days|tag|tagen|jour|jours|dia|dias|天
	week = week|weeks|woche|wochen|semaine|semaines|semana|semanas|周
	month = month|months|monat|monaten|mois|mes|meses|个月
	year = year|years|jahr|jahren|an|ans|ano|anos|年`)

var directions = NewList(`
	back = last|letzten|上, this past
	ahead = next|nachsten|下, this coming
	near = this|diesen|ce|este`)

var countLeads = NewList(`
	back = vor|hace, il y a
	ahead = in|dans`)

var (
	recurrences      = NewList(`every|each|other|jeden|chaque|cada|每|los|guten|la|first|second|third`)
	datePrepositions = NewList(`in|since|until|till|by|from|before|after|of|last|next|this|seit|bis|en|depuis|desde|hasta|am`)
	dateGlue         = NewList(`of|de|.`)
)
