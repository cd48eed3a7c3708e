import { describeCause } from '../../src/analysis/diagnosis/cause.ts'
import type { CaseRecord, Scores } from '../../src/contract/record.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { describeOutcomes } from '../content/repeats.ts'
import { formatDuration, formatValue } from '../text/plain.ts'
import { createAllowance, cut, type Omissions } from './budget.ts'
import type { PageCase, Verdict } from './data.ts'
import { createHitWriter } from './hits.ts'

const FLAG_TEXTS = {
  'answer-cut': 'The answer hit the output limit.',
  'prompt-cut': 'The server seems to have cut the prompt.',
  'answer-replaced': 'The answer replaced another, in a refresh of only some cases.',
  'verdict-replaced': 'The verdict replaced another, in a refresh of only some cases.',
  'answer-unconfirmed': 'The answer is from the cache, and its server could not be asked.',
  'verdict-unconfirmed': 'The verdict is from the cache, and its server could not be asked.',
}

export interface CaseWriting {
  /** How many cases will come. */
  cases: number
  /** The room for their questions, and as much again for their memories. */
  bytes: number
  omissions: Omissions
  flips?: Map<string, PageCase['flip']>
}

/** Gives each record's JSON for the page, or nothing once the questions' part is full. */
export function createCaseWriter({
  cases,
  bytes,
  omissions,
  flips,
}: CaseWriting): (record: CaseRecord) => string | undefined {
  const allowance = createAllowance(1, bytes)
  allowance.grant()
  const writeHits = createHitWriter(createAllowance(cases, bytes), omissions)
  let isFull = false

  return (record) => {
    const json =
      !isFull &&
      inertJson(Object.assign(pageCase(record, omissions), { flip: flips?.get(record.id) }))
    if (json && allowance.spend(Buffer.byteLength(json))) {
      return `${json.slice(0, -1)},${writeHits(record)}}`
    }
    isFull = true
    omissions.questions += 1
    return undefined
  }
}

function pageCase(record: CaseRecord, omissions: Omissions): Omit<PageCase, 'hits' | 'quotes'> {
  const fit = (text: string): string => cut(text, omissions)
  const { gold, answer, cause, nuggets, rubric } = record
  return {
    id: record.id,
    scenario: record.scenario,
    groups: [record.category, ...(record.tags ?? [])],
    question: fit(record.question),
    gold: gold === null ? undefined : fit(gold),
    answer: answer === null ? undefined : fit(answer),
    verdict: verdictOf(record),
    cause: cause && { name: cause.name, text: describeCause(cause) },
    scores: shortScores(record.scores),
    choices: choicesOf(record)?.map((choice) => ({ ...choice, text: fit(choice.text) })),
    remarks: remarksOn(record).map(([label, text]) => [label, fit(text)]),
    nuggets:
      nuggets?.map(({ text, score, reason }) => ({
        text: fit(text),
        score,
        reason: fit(reason),
      })) ?? rubric?.map((text) => ({ text: fit(text) })),
    evidence: record.evidence,
    queries: record.queries?.map(({ text, hits, ms }) => ({
      text: fit(text),
      hits,
      time: formatDuration(ms),
    })),
    evidenceHits: record.evidenceHits,
    textRanks: record.pieces?.map(({ id, rank, textRank }) => [id, rank ?? textRank ?? 0]),
    memoryCount: record.memoryCount ?? record.memories?.length,
  }
}

function verdictOf({ status, correct, scores, nuggets }: CaseRecord): Verdict {
  if (status === 'error') return 'error'
  if (correct === null) return 'ungraded'
  if (correct) return 'right'
  const hasCredit = (scores.accuracy ?? 0) > 0 || nuggets?.some(({ score }) => score > 0)
  return hasCredit ? 'partial' : 'wrong'
}

export function shortScores(scores: Scores): Scores {
  return Object.fromEntries(
    Object.entries(scores).map(([name, value]) => [name, Math.round(value * 1000) / 1000]),
  )
}

/** A multiple-choice grader's details are its `choices`, and the `chosen` and `right` letters. */
function choicesOf({ details }: CaseRecord): PageCase['choices'] {
  const { choices, chosen, right } = details ?? {}
  if (!Array.isArray(choices) || typeof right !== 'string') return undefined
  return choices.map((choice, at) => {
    const letter = String.fromCharCode('A'.charCodeAt(0) + at)
    const is = (named: unknown): boolean => String(named).toUpperCase() === letter
    return {
      letter: right === right.toLowerCase() ? letter.toLowerCase() : letter,
      text: textOf(choice),
      isRight: is(right),
      isChosen: is(chosen),
    }
  })
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** A line for each detail, or for each item of a list. */
function describeDetails(record: CaseRecord): string {
  const shown = choicesOf(record) ? ['choices', 'chosen', 'right'] : []
  return Object.entries(record.details ?? {})
    .filter(([name]) => !shown.includes(name))
    .map(([name, value]) => {
      const text = Array.isArray(value)
        ? value.map((item) => `\n• ${textOf(item)}`).join('')
        : textOf(value)
      return `${name}: ${text}`
    })
    .join('\n')
}

function remarksOn(record: CaseRecord): PageCase['remarks'] {
  const { error, votes } = record
  const remarks = {
    Error: error && `${error.stage}: ${error.message}`,
    Expected: record.unanswerable && 'An answer which says that the history does not tell.',
    'Judge’s reason': record.reason,
    Repeats: describeOutcomes(record).join(' · '),
    Votes: votes?.map(({ correct }) => (correct ? 'right' : 'wrong')).join(', '),
    'Doubt about the gold': record.doubt,
    Warning: record.flags?.map((flag) => FLAG_TEXTS[flag]).join(' '),
    'Evidence found': record.correct === false && describeTrace(record),
    Details: describeDetails(record),
    Time: Object.entries(record.timings)
      .map(([name, ms]) => `${name.replace(/Ms$/, '')} ${formatDuration(ms ?? null)}`)
      .join(' · '),
  }
  return Object.entries(remarks).filter((remark): remark is [string, string] => Boolean(remark[1]))
}

function describeTrace({ trace }: CaseRecord): string | undefined {
  if (!trace || trace.retrieved === null) return undefined
  const stored =
    trace.stored === null
      ? 'whether the rest was stored is unknown'
      : `${formatValue(trace.stored)} stored`
  return `${formatValue(trace.retrieved)} retrieved, ${stored}${trace.estimated ? ' (estimated)' : ''}`
}
