import type { Reuse } from '../../src/contract/manifest.ts'
import type {
  BaselineCheck,
  GateResult,
  Renewal,
  Summary,
  ThresholdCheck,
} from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { counted } from '../text/plain.ts'
import { judgeOf } from './run.ts'

const DECIMALS = 3
const MAX_DECIMALS = 9

export type Tone = 'good' | 'bad' | 'doubtful' | 'neutral'

/** Gates are told in the numbers that their settings take: 0.6, not 60%. */
export interface GateStory {
  title: string
  tone: Tone
  /** What was measured, and by what. */
  subject: string
  checks: { tone: Tone; verdict: string; text: string; details: string[] }[]
  /** What limits the verdict's meaning. */
  remarks: string[]
  /** May have several lines. */
  reason: string | undefined
}

const HEADINGS: Record<GateResult['status'], Pick<GateStory, 'title' | 'tone'>> = {
  none: { title: 'No gate', tone: 'neutral' },
  passed: { title: 'Gate passed', tone: 'good' },
  failed: { title: 'Gate failed', tone: 'bad' },
  skipped: { title: 'Gate not applied', tone: 'doubtful' },
  refused: { title: 'Gate refused', tone: 'bad' },
}

const NO_GATE_ADVICE =
  'Scores do not decide the exit code. To gate, set MEMTRIAL_THRESHOLDS or MEMTRIAL_BASELINE.'

const SKIPPED_STAGES: Record<Reuse['stage'], string> = {
  ingest: 'Ingestion was not run: the stores',
  search: 'Ingestion and search were not run: the hits',
  answer: 'Ingestion, search and answering were not run: the answers',
}

const FILLERS: Record<NonNullable<Reuse['filledBy']>, string> = {
  same: 'The same code filled them.',
  'other-code': "Other code filled them, so this says nothing of this code's ingestion.",
  'other-settings': 'The same code filled them, with other settings or another backend version.',
}

export function gateStory(summary: Summary): GateStory {
  const { status, thresholds, baseline, otherBaselines = [], leaks, reason } = summary.gate
  const { scored, total } = coverageOf(summary)
  const isApplied = status === 'passed' || status === 'failed'
  const subject = [
    `${summary.benchmark} (split ${summary.split})`,
    `adapter ${summary.adapter}`,
    `answerer ${summary.answerer}`,
    `judge ${judgeOf(summary)}`,
    isApplied && scored === total && `all ${counted(total, 'question')}`,
  ]
  const baselines = baseline ? [baseline, ...otherBaselines] : []
  const leakage = leaks && describeLeaks(leaks)
  return {
    ...headingOf(summary, isApplied),
    subject: subject.filter(Boolean).join(', '),
    checks: [
      ...thresholds.map(thresholdStory),
      ...baselines.map((check) => baselineStory(check, summary.benchmark)),
      ...(leakage && isApplied ? [leakStory(leakage)] : []),
    ],
    remarks: [
      ...(leakage && !isApplied ? [`${leakage}.`] : []),
      ...remarksOn(summary),
      ...describeOutgrown(baselines, summary),
    ],
    reason: status === 'none' ? NO_GATE_ADVICE : reason,
  }
}

function coverageOf({ gate, counts }: Summary): NonNullable<GateResult['coverage']> {
  return gate.coverage ?? { scored: counts.scored, total: counts.planned }
}

function headingOf(summary: Summary, isApplied: boolean): Pick<GateStory, 'title' | 'tone'> {
  const { status, commandFailed } = summary.gate
  const { scored, total } = coverageOf(summary)
  const isPartial = isApplied && scored < total
  const share = isPartial ? ` on ${formatCount(scored)} of ${counted(total, 'question')}` : ''
  if (status === 'passed' && commandFailed) {
    return { title: `Checks met${share}, but the command failed`, tone: 'doubtful' }
  }
  const { title, tone } = HEADINGS[status]
  return { title: title + share, tone }
}

function remarksOn({ gate, replacedCases, counts }: Summary): string[] {
  const { reused, contextChange } = gate
  const remarks = [
    contextChange && describeContextChange(contextChange, gate),
    reused && describeReuse(reused),
    replacedCases &&
      `${formatCount(replacedCases)} of ${counted(counts.planned, 'case')} rest on selectively ` +
        'replaced replies. To be rid of that, run all cases once with MEMTRIAL_CACHE_MODE=refresh.',
  ]
  return remarks.filter((remark) => typeof remark === 'string')
}

function describeContextChange(
  { before, after }: NonNullable<GateResult['contextChange']>,
  { baseline, otherBaselines = [] }: GateResult,
): string {
  const sizes = `from ${formatCount(before)} to ${formatCount(after)} tokens a question`
  if (after < before) return `The context shrank ${sizes}.`
  const isGated = [baseline, ...otherBaselines].some((check) => check?.metric === 'contextTokens')
  const advice = ' To gate that, add contextTokens to MEMTRIAL_BASELINE_METRIC.'
  return `The context grew ${sizes}, and more context alone raises recall.${isGated ? '' : advice}`
}

/** A gain that came with a blocked metric is not one to keep. */
function describeOutgrown(checks: BaselineCheck[], { benchmark }: Summary): string[] {
  const outgrown = checks.filter((check) => check.outgrown)
  const renewal = outgrown[0]?.outgrown
  if (!renewal || checks.some(({ blocked }) => blocked)) return []
  const metrics = outgrown.map(({ metric }) => metric).join(' and ')
  const how = renewal.runFolder ? 'Renew it' : 'Renew it from a run of all its questions and stages'
  return [
    `The baseline is out of date: this run is far better in ${metrics}, so losing that gain ` +
      `would still pass. ${how}: ${renewalCommand(renewal, benchmark)}`,
  ]
}

function renewalCommand({ runFolder, file }: Renewal, benchmark: string): string {
  const quoted = (path: string): string => (/^[\w./\\-]+$/.test(path) ? path : JSON.stringify(path))
  const run = runFolder ? quoted(runFolder) : `results/${benchmark}/<run>`
  return `npx memtrial baseline ${run}${file ? ` --out ${quoted(file)}` : ''}`
}

function describeReuse({ stage, run, filledBy }: Reuse): string {
  const source = `${SKIPPED_STAGES[stage]} are those of the run ${run}.`
  return filledBy ? `${source} ${FILLERS[filledBy]}` : source
}

function describeLeaks({ hits, cases }: NonNullable<GateResult['leaks']>): string {
  return `${counted(hits, 'hit')} in ${counted(cases, 'case')} leaked from another scenario's store`
}

function leakStory(text: string): GateStory['checks'][number] {
  const advice = 'A leak fails any gate. Keep each scope.id apart in the backend.'
  return { tone: 'bad', verdict: 'fail', text, details: [advice] }
}

function thresholdStory(check: ThresholdCheck): GateStory['checks'][number] {
  const { group, metric, operator, threshold, passed, withinNoise } = check
  const name = group === null ? metric : `${group}.${metric}`
  const bound = operator === '>=' ? 'at least' : 'at most'
  return {
    tone: passed ? 'good' : 'bad',
    verdict: passed ? 'pass' : 'fail',
    text: `${name} is ${digitsBeside(check)} and must be ${bound} ${threshold}`,
    details: withinNoise
      ? ['The threshold lies inside the 95% interval, so chance can flip this verdict.']
      : [],
  }
}

/** Enough decimals that rounding does not move the value across its threshold. */
function digitsBeside({ value, threshold, operator, passed }: ThresholdCheck): string {
  const seemsToPass = (shown: number): boolean =>
    operator === '>=' ? shown >= threshold : shown <= threshold
  let decimals = DECIMALS
  while (decimals < MAX_DECIMALS && seemsToPass(Number(value.toFixed(decimals))) !== passed) {
    decimals += 1
  }
  return value.toFixed(decimals)
}

function signed(value: number): string {
  const digits = Math.abs(value).toFixed(DECIMALS)
  if (Number(digits) === 0) return digits
  return `${value > 0 ? '+' : '-'}${digits}`
}

function baselineStory(check: BaselineCheck, benchmark: string): GateStory['checks'][number] {
  const { verdict, blocked, interval, minimumDetectable, olderRecallRule, replacedCases } = check
  const spread = interval ? ` (95% interval ${interval.map(signed).join(' to ')})` : ''
  const unblockedTone = verdict === 'pass' ? 'good' : 'doubtful'
  const details = [
    `Difference ${signed(check.difference)}${spread}, with a margin of ${marginText(check)}.`,
    `Of ${counted(check.n, 'paired question')}, ${formatCount(check.gained.length)} got better ` +
      `and ${formatCount(check.lost.length)} worse.`,
    minimumDetectable !== null &&
      `The smallest detectable change is ${minimumDetectable.toFixed(DECIMALS)}.`,
    verdict === 'inconclusive' && explainInconclusive(check),
    blocked && olderRecallRule !== undefined && explainRecallRule(olderRecallRule.file, benchmark),
    replacedCases !== undefined &&
      `In the baseline, ${counted(replacedCases, 'case')} rested on selectively replaced replies.`,
  ]
  return {
    tone: blocked ? 'bad' : unblockedTone,
    verdict,
    text:
      `${check.metric} is ${check.value.toFixed(DECIMALS)} against ` +
      `${check.baselineValue.toFixed(DECIMALS)} in the baseline ${check.baseline}`,
    details: details.filter((detail) => detail !== false),
  }
}

function explainRecallRule(file: string | undefined, benchmark: string): string {
  return (
    'The baseline was measured by the earlier rule of recall, which counted every cited turn. ' +
    "A cited turn now counts only as far as the memory's text supports it, which may explain the " +
    'drop. To renew the baseline, run its code again, then: ' +
    renewalCommand({ file }, benchmark)
  )
}

function marginText({ margin, marginShare }: BaselineCheck): string {
  if (marginShare === undefined) return String(margin)
  return `${Number((100 * marginShare).toPrecision(12))}% (${margin.toFixed(1)})`
}

function explainInconclusive({ blocked, noise = 0, margin }: BaselineCheck): string {
  const limit = noise > margin ? 'the noise between repeats' : 'the margin'
  const outcome = blocked
    ? `It blocks, because the drop exceeds ${limit} or the baseline is strict.`
    : `It does not block, because any drop is within ${limit}.`
  return `These questions can neither show a regression nor rule one out. ${outcome}`
}
