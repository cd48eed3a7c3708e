import type { Grade, Question } from '../contract/benchmark.ts'
import type { DateOrder } from '../text/dates.ts'
import { ENGLISH_MONTHS } from '../text/months.ts'
import { coverage, termFinder, terms } from '../text/terms.ts'
import { type PartialDate, spellingsOf, type Values, valuesIn } from '../text/values.ts'
import { rightOrWrong } from './verdicts.ts'

/** Stands for the judge's prompts in a run's fingerprint. Raise it when a verdict can change. */
export const LEXICAL_VERSION = 'lexical-2'

const RIGHT_COVERAGE = 0.6
const PARTIAL_COVERAGE = 0.3

const ABSTENTIONS = [
  /\bno (?:\w+ )?(?:information|mention|record|evidence)\b/,
  /\bnot (?:been )?(?:mentioned|specified|stated|provided|known|enough information)\b/,
  /\b(?:do|does|did) ?n[o'’]t (?:know|say|mention|specify|have (?:\w+ ){0,2}information)\b/,
  /\b(?:cannot|can['’]t|unable to) (?:be )?(?:tell|say|answer|determine)/,
  /^\W*unknown\W*$/,
]

const TRANSLATED_ABSTENTIONS = [
  /不知道|[无無]法(?:确定|確定|回答|得知)|[没沒未]有?(?:提到|提及|相[关關]|足[够夠]的?)|[没沒无無]有?(?:可用的?)?(?:信息|資訊)/,
  /(?:わ|分)かりません|不明です|(?:情報|記載|言及|記録)[はが](?:ありません|ない)|(?:言及|記載)されていません/,
  /알 수 없|모르겠|모릅니다|(?:정보|언급|기록)[가이는은]? 없|언급되지 않/,
  /ไม่ทราบ|ไม่มีข้อมูล|ไม่ได้(?:กล่าวถึง|ระบุ)/,
  /не знаю|нет (?:информации|данных|сведений)|информации нет|не (?:упомина|указан)/,
  /जानकारी (?:उपलब्ध )?नहीं|पता नहीं|उल्लेख नहीं/,
  /لا أعرف|لا توجد معلومات|لم يتم ذكر/,
  /\bno (?:lo sé|hay información|se menciona)|\bnão (?:sei|há informaç)/,
  /\bje ne sais pas|\baucune information|\bpas mentionné/,
  /\bweiß (?:es |ich )?nicht|\bkeine (?:information|angabe)|\bnicht erwähnt/,
]

/** Whether an answer says that it cannot tell, in a language other than English. */
export function abstainsInTranslation(answer: string): boolean {
  const text = answer.toLowerCase()
  return TRANSLATED_ABSTENTIONS.some((pattern) => pattern.test(text))
}

/** Whether an answer says that it cannot tell. */
export function isAbstention(answer: string): boolean {
  const text = answer.toLowerCase()
  return ABSTENTIONS.some((pattern) => pattern.test(text)) || abstainsInTranslation(text)
}

/** The share of `wanted` that the answer says, which is none if it gives another number or date. */
function measure(wanted: string, answer: string, what: string): { share: number; reason: string } {
  const { share, differs } = overlapOf(wanted, answer)
  if (differs) return { share: 0, reason: `The answer's number or date is not the ${what}'s.` }
  return { share, reason: `The answer holds ${Math.round(share * 100)}% of the ${what}'s words.` }
}

/** Grades by word overlap. It needs no model, and cannot see paraphrase or negation. */
export function lexicalLabel(
  question: Pick<Question, 'gold' | 'unanswerable'>,
  answer: string,
): Grade {
  if (question.unanswerable) {
    const abstained = isAbstention(answer)
    return rightOrWrong(abstained, `The answer ${abstained ? 'abstains' : 'does not abstain'}.`)
  }
  const { share, reason } = measure(question.gold ?? '', answer, 'gold answer')
  return rightOrWrong(share >= RIGHT_COVERAGE, reason)
}

/** 1, 0.5 or 0 by how much of a nugget's wording the answer holds. */
export function lexicalScore(nugget: string, answer: string): { score: number; reason: string } {
  const { share, reason } = measure(nugget, answer, 'nugget')
  const partial = share >= PARTIAL_COVERAGE ? 0.5 : 0
  return { score: share >= RIGHT_COVERAGE ? 1 : partial, reason }
}

const YEAR = /^(?:19|20)\d\d$/
const RELATIVE = /\b(?:before|after)\b/
const NUMERIC_DATE = /\d[-/.]\d\d?[-/.]\d{4}/

export interface Overlap {
  /** The share of the wanted words and values that the answer has. */
  share: number
  /** The answer lacks a wanted number or date, and gives another. */
  differs: boolean
}

/** How much of `wanted` an answer says. Numbers and dates count by value, not by spelling. */
function overlapOf(wanted: string, answer: string): Overlap {
  const monthFirst = overlapIn('month-first', wanted, answer)
  if (!NUMERIC_DATE.test(`${wanted} ${answer}`)) return monthFirst
  const dayFirst = overlapIn('day-first', wanted, answer)
  return monthFirst.differs || dayFirst.share > monthFirst.share ? dayFirst : monthFirst
}

function overlapIn(order: DateOrder, wantedText: string, answerText: string): Overlap {
  const wanted = valuesIn(wantedText, order)
  const given = valuesIn(answerText, order)
  const hasValues = wanted.numbers.length + wanted.dates.length > 0
  const found = [...new Set(terms(wordsOf(wanted)))].map(termFinder(wordsOf(given)))
  if (hasValues) {
    const givenNumbers = numbersMatching(given)
    for (const number of numbersOf(wanted)) found.push(givenNumbers.has(number))
  }
  if (found.length === 0) return { share: coverage(wantedText, answerText), differs: false }
  return {
    share: found.filter(Boolean).length / found.length,
    differs: hasValues && (datesDiffer(wanted, given) || numbersDiffer(wanted, given)),
  }
}

function wordsOf({ rest, dates }: Values): string {
  return [rest, ...dates.map(({ month }) => ENGLISH_MONTHS[month - 1])].join(' ')
}

function numbersOf({ numbers, dates }: Values): Set<string> {
  const parts = dates.flatMap(({ day, year }) => [day ?? [], year ?? []].flat())
  return new Set([...numbers, ...parts.map(String)])
}

function numbersMatching(values: Values): Set<string> {
  return new Set([...numbersOf(values)].flatMap(spellingsOf))
}

function canBeSame(a: PartialDate, b: PartialDate): boolean {
  return (['year', 'month', 'day'] as const).every(
    (part) => a[part] === undefined || b[part] === undefined || a[part] === b[part],
  )
}

function datesDiffer(wanted: Values, given: Values): boolean {
  // "The week before 16 May" only counts from its date, so 9 May does not contradict it.
  if (RELATIVE.test(wanted.rest) && !RELATIVE.test(given.rest)) return false
  const hasStranger = (dates: PartialDate[], others: PartialDate[]): boolean =>
    dates.some((date) => !others.some((other) => canBeSame(date, other)))
  return hasStranger(wanted.dates, given.dates) && hasStranger(given.dates, wanted.dates)
}

function numbersDiffer(wanted: Values, given: Values): boolean {
  const missing = unmatched(wanted, numbersMatching(given))
  const extra = unmatched(given, numbersMatching(wanted))
  // A year beside a count does not contradict it.
  return missing.some((number) => extra.some((other) => YEAR.test(number) === YEAR.test(other)))
}

function unmatched({ numbers, dates }: Values, others: Set<string>): string[] {
  const years = dates.flatMap(({ year }) => (year ? [String(year)] : []))
  return [...numbers, ...years].filter((number) => !others.has(number))
}
