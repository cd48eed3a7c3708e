import { describeCause } from '../../src/analysis/diagnosis/cause.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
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

/** Gives each record's JSON for the page, or nothing once the questions' part is full. */
export function createCaseWriter(
  summary: Summary,
  omissions: Omissions,
): (record: CaseRecord) => string | undefined {
  const allowance = createAllowance(1)
  allowance.grant()
  const writeHits = createHitWriter(summary.counts.planned, omissions)
  const { gained = [], lost = [] } = summary.gate.baseline ?? {}
  const flips = new Map<string, PageCase['flip']>([
    ...gained.map((id) => [id, 'better'] as const),
    ...lost.map((id) => [id, 'worse'] as const),
  ])

  return (record) => {
    const json =
      omissions.questions === 0 &&
      inertJson(Object.assign(pageCase(record, omissions), { flip: flips.get(record.id) }))
    if (json && allowance.spend(Buffer.byteLength(json))) {
      return `${json.slice(0, -1)},"hits":${writeHits(record.memories ?? [])}}`
    }
    omissions.questions += 1
    return undefined
  }
}

function pageCase(record: CaseRecord, omissions: Omissions): Omit<PageCase, 'hits'> {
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
    remarks: remarksOn(record).map(([label, text]) => [label, fit(text)]),
    nuggets:
      nuggets?.map(({ text, score, reason }) => ({
        text: fit(text),
        score,
        reason: fit(reason),
      })) ?? rubric?.map((text) => ({ text: fit(text) })),
    evidence: record.evidence,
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

function remarksOn(record: CaseRecord): PageCase['remarks'] {
  const { error, details, votes } = record
  const remarks = {
    Error: error && `${error.stage}: ${error.message}`,
    Expected: record.unanswerable && 'An answer which says that the history does not tell.',
    'Judge’s reason': record.reason,
    Votes: votes?.map(({ correct }) => (correct ? 'right' : 'wrong')).join(', '),
    'Doubt about the gold': record.doubt,
    Warning: record.flags?.map((flag) => FLAG_TEXTS[flag]).join(' '),
    Evidence: record.correct === false && describeTrace(record),
    Scores: Object.entries(record.scores)
      .map(([name, value]) => `${name} ${Math.round(value * 1000) / 1000}`)
      .join(' · '),
    Details: details && Object.keys(details).length > 0 && JSON.stringify(details),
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
