import type { Case } from '../../src/benchmark/cases.ts'
import { goldsOf } from '../../src/benchmark/golds.ts'
import type { Question } from '../../src/contract/benchmark.ts'
import { coverage, words } from '../../src/text/terms.ts'
import { KINDS, type Kind, type Probe, RIGHT } from './probes.ts'

/** A longer gold answer stays mostly right when one fact in it is changed. */
const MAX_WORDS_TO_ALTER = 12
const MAX_WORDS_IN_ITEM = 5

const MONTHS =
  'January February March April May June July August September October November December'.split(' ')
const MONTH = new RegExp(`\\b(?:${MONTHS.join('|')})\\b`, 'g')
const DAY_FIRST_DATE = new RegExp(`\\b(\\d{1,2}) (${MONTHS.join('|')}),? (\\d{4})\\b`, 'g')
const NUMBER = /(?<![\p{L}\d:])\d+(?:[,.]\d+)*(?![\p{L}\d:])/gu
const YEAR = /^(?:19|20)\d\d$/
const SEVERAL_SENTENCES = /;|\w{3}[.!?] /
const YES_OR_NO = /^(?:(?:most )?likely |probably |presumably )?(yes|not?)(?:$|[,.;!])/i

const VAGUE_REPLIES: [question: RegExp, reply: string][] = [
  [/^(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))/i, 'it was a while back'],
  [/^how (?:many|much|often|old)/i, 'it was a fair number'],
  [/^where/i, 'it was a place that meant something to them'],
  [/^who/i, 'it was someone they know'],
]

/** For each question with a trusted gold: a right answer, and each kind of wrong one that fits it. */
export function deriveProbes(cases: readonly Case[]): Probe[] {
  const trusted = cases.filter(({ question }) => canProbe(question))
  const questions = trusted.map(({ question }) => question)
  return trusted.flatMap(({ id, question }, index) => {
    const others = [...questions.slice(index + 1), ...questions.slice(0, index)]
    const answers = answersTo(question, others)
    return KINDS.flatMap((kind) => {
      const answer = answers[kind]
      return answer === undefined ? [] : { id: `${kind}:${id}`, kind, question, answer }
    })
  })
}

/** One right answer per question: on wrong ones alone, a judge that rejects all looks perfect. */
export function rightProbesFor(probes: readonly Probe[]): Probe[] {
  const byQuestion = new Map(
    probes.map((probe) => [`${probe.question.text}|${probe.question.gold}`, probe]),
  )
  return [...byQuestion.values()].map(({ id, question }) => ({
    id: `${RIGHT}:${id}`,
    kind: RIGHT,
    question,
    answer: rightAnswer(question),
  }))
}

export function canProbe({ task = 'answer', gold, doubt, unanswerable }: Question): boolean {
  return task === 'answer' && doubt === undefined && Boolean(unanswerable || gold?.trim())
}

function answersTo(question: Question, others: Question[]): Partial<Record<Kind, string>> {
  const right = rightAnswer(question)
  if (question.unanswerable) return { right, 'specific-wrong': borrowedGold(question, others) }
  const vague = VAGUE_REPLIES.find(([pattern]) => pattern.test(question.text))?.[1]
  // With several acceptable answers, one that is altered may be another.
  const altered = question.otherGolds ? undefined : alteredGold(question.gold ?? '')
  const wrong = altered ?? borrowedGold(question, others)
  return {
    right,
    'specific-wrong': wrong,
    ...nearMisses(question, wrong),
    vague: `About "${question.text}": that came up, and ${vague ?? 'it mattered a lot to them'}.`,
  }
}

/** Wrong answers in the gold's own words, which a judge that only matches words accepts. */
function nearMisses(
  { gold: given, otherGolds }: Question,
  wrong: string | undefined,
): Partial<Record<Kind, string>> {
  const gold = withoutPeriod(given ?? '')
  if (YES_OR_NO.test(gold) || SEVERAL_SENTENCES.test(gold)) return {}
  const partial = otherGolds ? undefined : firstOfList(gold)
  if (words(gold).length > MAX_WORDS_TO_ALTER) return { partial }
  return {
    partial,
    hedge: wrong && `Either ${withoutPeriod(wrong)} or ${gold}. It could be one or the other.`,
    negation: `It is not ${gold}.`,
  }
}

/** Two parts around a comma may be one thing, such as a town and its country, and so may a date. */
function firstOfList(gold: string): string | undefined {
  const items = gold.split(/,? and |, /)
  const isList = items.length > 2 || gold.includes(' and ')
  const isBrief = items.every((item) => words(item).length <= MAX_WORDS_IN_ITEM)
  return isList && isBrief && gold.search(MONTH) < 0 ? items[0] : undefined
}

function withoutPeriod(text: string): string {
  return text.trim().replace(/\.$/, '')
}

function rightAnswer({ unanswerable, gold }: Question): string {
  if (unanswerable) return 'That is not mentioned in the conversations, so I cannot tell.'
  return `Going by the conversations: ${gold?.replace(DAY_FIRST_DATE, '$2 $1, $3')}`
}

/** The gold with its key fact moved further than any benchmark's tolerance. */
function alteredGold(gold: string): string | undefined {
  const polarity = YES_OR_NO.exec(gold)?.[1]?.toLowerCase()
  if (polarity) return polarity === 'yes' ? 'No.' : 'Yes.'
  if (words(gold).length > MAX_WORDS_TO_ALTER) return undefined
  const alterations = [
    gold.replace(MONTH, (month) => MONTHS[(MONTHS.indexOf(month) + 4) % MONTHS.length] ?? month),
    gold.replace(NUMBER, otherNumber),
  ]
  return alterations.find((altered) => altered !== gold)
}

function otherNumber(digits: string): string {
  const value = Number.parseInt(digits.replaceAll(',', ''), 10)
  return String(YEAR.test(digits) ? value - 3 : value * 2 + 3)
}

/** The gold of a question that opens alike, so long as it shares no word with the true one. */
function borrowedGold(question: Question, others: Question[]): string | undefined {
  const isUnrelated = (other: Question): boolean =>
    !other.unanswerable &&
    !YES_OR_NO.test(other.gold ?? '') &&
    goldsOf(question).every((gold) => coverage(gold, other.gold ?? '') === 0)
  const [opener] = words(question.text)
  const alike = others.find((other) => words(other.text)[0] === opener && isUnrelated(other))
  return (alike ?? others.find(isUnrelated))?.gold ?? undefined
}
