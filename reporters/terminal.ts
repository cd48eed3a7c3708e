import colors from 'picocolors'
import type { Manifest } from '../src/contract/manifest.ts'
import type { MetricSpec } from '../src/contract/record.ts'
import type { Group, Summary } from '../src/contract/summary.ts'
import { isRankingMetric } from '../src/scoring/ranking.ts'
import { oneLine, shorten } from '../src/support/terminal-text.ts'
import { causeAdvice, causeTable } from './content/causes.ts'
import { gateStory, type Tone } from './content/gate.ts'
import {
  chiefMetrics,
  groupTable,
  leadingMetrics,
  measuredMetrics,
  metricTable,
  runFootnotes,
  selectedGroups,
} from './content/metrics.ts'
import { describeProbe } from './content/retrieval.ts'
import { describeCounts, describeErrors, notesOf, setupOf, titleOf } from './content/run.ts'
import { backendTable, describeBackend, describeCost, latenciesOf } from './content/usage.ts'
import { formatDuration } from './text/plain.ts'
import { footnote, paragraph, screen, terminalTable, verbatim } from './text/terminal.ts'

const MAX_ERROR_LENGTH = 400
const MAX_METRICS_SHOWN = 12
const MAX_SEARCH_METRICS_SHOWN = 8
const MAX_FLIPS_SHOWN = 5
const LEAD_WIDTH = 9

const PAINTS: Record<Tone, (text: string) => string> = {
  good: colors.green,
  bad: colors.red,
  doubtful: colors.yellow,
  neutral: String,
}

/** One screen of scores. */
export function formatScores(summary: Summary, manifest: Manifest, folder: string): string {
  const specs = measuredMetrics(summary, manifest)
  const others = specs.slice(1)
  const shown = metricsToShow(others, manifest)
  const unshown = others.length - shown.length
  const groups: [string, Group][] = [...selectedGroups(summary.categories), ['overall', summary]]
  const notes = notesOf(summary).flatMap((note, at) => labelled(at === 0 ? 'Notes' : '', note))
  return screen([
    [
      ...paragraph(`${titleOf(summary, manifest)}: ${describeCounts(summary)}`).map(colors.bold),
      ...footnote(setupOf(summary).join(' · ')),
    ],
    terminalTable(groupTable('Category', groups, leadingMetrics(specs))),
    [
      ...terminalTable(metricTable(summary, shown)),
      ...footnote(unshown > 0 ? `And ${unshown} more in report.md.` : ''),
      ...runFootnotes(summary).flatMap(footnote),
    ],
    [
      ...terminalTable(causeTable(summary)),
      ...causeAdvice(summary).flatMap(footnote),
      ...describeProbe(summary).flatMap((text) => paragraph(text)),
    ],
    [...terminalTable(backendTable(summary)), ...describeBackend(summary).flatMap(footnote)],
    [
      ...latencyLines(summary),
      ...labelled('Cost', describeCost(summary)),
      ...notes.map(colors.yellow),
      // Not wrapped, so that the path can be clicked or copied.
      `  ${'Reports'.padEnd(LEAD_WIDTH)}${oneLine(folder)}`,
    ],
    troubleLines(summary),
  ])
}

/** Ranks earn their place on the screen only where search is all that was run. */
function metricsToShow(specs: MetricSpec[], { until }: Manifest): MetricSpec[] {
  if (until === 'search') {
    const chief = specs.filter(({ name }) => name !== 'evidenceHit' && name !== 'ndcg')
    return chiefMetrics(chief, MAX_SEARCH_METRICS_SHOWN)
  }
  return chiefMetrics(
    specs.filter((spec) => !isRankingMetric(spec)),
    MAX_METRICS_SHOWN,
  )
}

/** The last lines of every run. */
export function formatGate(summary: Summary): string {
  const { title, tone, subject, checks, remarks, reason } = gateStory(summary)
  const width = Math.max(0, ...checks.map(({ verdict }) => verdict.length)) + 2
  const indent = ' '.repeat(width)
  return screen([
    [
      `  ${colors.bold(PAINTS[tone](`${title}:`))} ${oneLine(subject)}`,
      ...checks.flatMap((check) => [
        ...paragraph(check.text, check.verdict.padEnd(width)).map(PAINTS[check.tone]),
        ...check.details.flatMap((detail) => paragraph(detail, indent)),
      ]),
      ...paragraph(describeLost(summary), indent),
      ...remarks.flatMap((remark) => paragraph(remark)).map(colors.yellow),
      ...verbatim(reason ?? ''),
    ],
  ])
}

function labelled(label: string, text: string): string[] {
  return paragraph(text, label.padEnd(LEAD_WIDTH))
}

function latencyLines(summary: Summary): string[] {
  const stages = latenciesOf(summary).map(
    ([stage, { p50Ms, p95Ms }]) => `${stage} ${formatDuration(p50Ms)} / ${formatDuration(p95Ms)}`,
  )
  return stages.length > 0 ? labelled('Latency', `${stages.join(', ')} (p50 / p95)`) : []
}

function troubleLines(summary: Summary): string[] {
  const errors = describeErrors(summary).flatMap((error) =>
    labelled('Error', shorten(error, MAX_ERROR_LENGTH)).map(colors.red),
  )
  if (summary.complete) return errors
  const heading = paragraph('The run is incomplete, so its scores are not final.')
  return [
    ...heading.map((line) => colors.bold(colors.red(line))),
    ...errors,
    ...summary.problems.flatMap(verbatim),
  ]
}

function describeLost({ gate }: Summary): string {
  const lost = gate.baseline?.lost ?? []
  if (lost.length === 0) return ''
  const rest = lost.length > MAX_FLIPS_SHOWN ? ' and more, listed in report.md' : ''
  const label = gate.otherBaselines ? `Worse in ${gate.baseline?.metric}` : 'Worse'
  return `${label}: ${lost.slice(0, MAX_FLIPS_SHOWN).join(', ')}${rest}.`
}
