import type { Comparison } from '../../src/analysis/compare/types.ts'
import type { Interval, Measurement } from '../../src/contract/summary.ts'
import { FILES } from '../../src/results/run-folder.ts'
import {
  categoryTable,
  comparisonNotes,
  comparisonTitle,
  describeAgreement,
  describeDifferences,
  flipTable,
  leaderboardKeys,
  linkedLeaderboard,
  PAIR_KEY,
  pairTable,
  rankedRuns,
  sharedSetup,
  spendKeys,
  spendTable,
} from '../content/comparison.ts'
import { axisOf, shareOf } from '../content/metrics.ts'
import { CURVE_TITLE, curveTable } from '../content/retrieval.ts'
import { joinBlocks, markdownList, markdownTable, markdownText, section } from '../text/markdown.ts'
import { formatValue } from '../text/plain.ts'

const FLIPS_SHOWN = 50
const BAR_LENGTH = 40

export function comparisonMarkdown(comparison: Comparison, folder: string): string {
  const pairs = markdownTable(pairTable(comparison))
  return joinBlocks([
    `# ${markdownText(comparisonTitle(comparison))}`,
    markdownText(sharedSetup(comparison).join(' · ')),
    markdownList([...describeDifferences(comparison), ...comparisonNotes(comparison)]),
    markdownTable(linkedLeaderboard(comparison, FILES.report, folder)),
    ...leaderboardKeys(comparison).map(markdownText),
    section(
      'Chart',
      chart(comparison),
      'Shading marks the 95% interval: ▓ below the value, ░ above.',
    ),
    section('By category', markdownTable(categoryTable(comparison))),
    section(CURVE_TITLE, markdownTable(curveTable('Run', rankedRuns(comparison)))),
    section(
      "The backends' own model calls",
      markdownTable(spendTable(comparison)),
      ...spendKeys(comparison).map(markdownText),
    ),
    section('Pairs', pairs, pairs && PAIR_KEY),
    section(
      'Judge agreement',
      ...comparison.judgeAgreement.flatMap((judging) => [
        markdownText(describeAgreement(judging, FLIPS_SHOWN)),
        markdownTable(flipTable(judging, FLIPS_SHOWN)),
      ]),
    ),
    markdownText(comparison.benchmark.credit),
  ])
}

/** Drawn in characters, which every Markdown viewer shows. */
function chart(comparison: Comparison): string {
  const { metric, runs } = comparison
  const axis = axisOf(metric, runs)
  return markdownTable({
    head: ['Run', axis.map((end) => formatValue(end, metric)).join(' to '), metric.name],
    textColumns: 2,
    rows: rankedRuns(comparison).map((run) => [
      run.label,
      bar(run, axis),
      formatValue(run.value, metric),
    ]),
  })
}

function bar({ value, interval }: Measurement, axis: Interval): string {
  if (value === null) return ''
  const [low, high] = interval ?? [value, value]
  const lengthAt = (point: number): number => Math.round(shareOf(point, axis) * BAR_LENGTH)
  return '█'.repeat(lengthAt(low)).padEnd(lengthAt(value), '▓').padEnd(lengthAt(high), '░')
}
