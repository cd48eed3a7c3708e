import type { BaselineChange } from '../src/analysis/compare/baseline-change.ts'
import type { Manifest } from '../src/contract/manifest.ts'
import type { SlimRecord } from '../src/contract/record.ts'
import type { Group, Summary } from '../src/contract/summary.ts'
import { isRankingMetric } from '../src/scoring/ranking.ts'
import {
  CAUSES_BY_CATEGORY_KEY,
  causeAdvice,
  causesByCategoryTable,
  causeTable,
  causeWords,
} from './content/causes.ts'
import {
  groupTable,
  leadingMetrics,
  measuredMetrics,
  metricTable,
  runFootnotes,
  selectedGroups,
} from './content/metrics.ts'
import { publishLines } from './content/publish.ts'
import { repeatTable } from './content/repeats.ts'
import { provenanceTable, titleOf } from './content/run.ts'
import {
  backendTable,
  describeBackend,
  describeCost,
  describeIngested,
  latencyTable,
  tokenTable,
} from './content/usage.ts'
import {
  caseTable,
  flipTables,
  nuggetTable,
  queryTable,
  type Room,
  repeatFlipTable,
} from './markdown/cases.ts'
import { retrievalSection } from './markdown/retrieval.ts'
import { gateBlock, overview } from './markdown/status.ts'
import {
  codeBlock,
  folded,
  joinBlocks,
  markdownTable,
  markdownText,
  section,
} from './text/markdown.ts'

const REPORT_ROOM: Room = { cases: 100, characters: 300 }
const COMMENT_ROOM: Room = { cases: 10, characters: 120 }
// GitHub takes 65,536 characters, and one comment may hold several runs.
const MAX_COMMENT_LENGTH = 16_000
const CUT_NOTICE = 'Some parts are left out to fit a comment. They are in report.md.'

/** report.md. */
export function formatReport(
  summary: Summary,
  manifest: Manifest,
  records: readonly SlimRecord[],
  change?: BaselineChange,
): string {
  const specs = measuredMetrics(summary, manifest)
  const wrong = records.filter(({ correct, cause }) => correct === false || cause)
  const words = causeWords(summary)
  const unranked = specs.filter((spec) => !isRankingMetric(spec))
  const causesByCategory = markdownTable(causesByCategoryTable(summary))
  const blocks = [
    `# ${markdownText(titleOf(summary, manifest))}`,
    overview(summary, manifest),
    section(
      'Gate',
      gateBlock(summary),
      flipTables(summary.gate.baseline, records, REPORT_ROOM, change),
    ),
    section(
      'Scores',
      markdownTable(metricTable(summary, specs)),
      markdownTable(groupTable('Category', selectedGroups(summary.categories), unranked)),
      markdownTable(groupTable('Tag', selectedGroups(summary.tags), unranked)),
      ...runFootnotes(summary).map(markdownText),
    ),
    section(
      'Repeats',
      markdownTable(repeatTable(summary, specs)),
      folded('Questions that flip', repeatFlipTable(summary, records, REPORT_ROOM)),
    ),
    section(
      words.title,
      markdownTable(causeTable(summary)),
      ...causeAdvice(summary),
      causesByCategory && CAUSES_BY_CATEGORY_KEY,
      causesByCategory,
      folded(words.cases, caseTable(wrong, REPORT_ROOM)),
    ),
    retrievalSection(summary, specs.filter(isRankingMetric)),
    section("The agent's searches", queryTable(records, REPORT_ROOM)),
    section('Rubric nuggets', nuggetTable(records, REPORT_ROOM)),
    section(
      'Latency and cost',
      `Ingested: ${describeIngested(summary)}.`,
      markdownTable(latencyTable(summary)),
      `Cost: ${markdownText(describeCost(summary))}.`,
      markdownTable(tokenTable(summary)),
      markdownTable(backendTable(summary)),
      ...describeBackend(summary).map(markdownText),
    ),
    section(
      'How it was run',
      markdownTable(provenanceTable(summary, manifest)),
      markdownText(manifest.benchmark.credit),
    ),
    section(
      'To publish with the score',
      'Paste this beside the number, with the blanks filled in.',
      codeBlock(publishLines(summary, manifest)),
    ),
  ]
  return `${joinBlocks(blocks)}\n`
}

/** summary.md: sized for a pull-request comment. */
export function formatPullRequest(
  summary: Summary,
  manifest: Manifest,
  records: readonly SlimRecord[],
  change?: BaselineChange,
): string {
  const specs = measuredMetrics(summary, manifest)
  const groups: [string, Group][] = [...selectedGroups(summary.categories), ['overall', summary]]
  const blocks = [
    `### memtrial: ${markdownText(titleOf(summary, manifest))}`,
    gateBlock(summary),
    overview(summary, manifest),
    markdownTable(groupTable('Category', groups, leadingMetrics(specs))),
    ...runFootnotes(summary).map(markdownText),
    folded(causeWords(summary).title, markdownTable(causeTable(summary))),
    flipTables(summary.gate.baseline, records, COMMENT_ROOM, change),
    folded(
      'Other metrics, latency and cost',
      markdownTable(metricTable(summary, specs.slice(1))),
      markdownTable(latencyTable(summary)),
      `Cost: ${markdownText(describeCost(summary))}.`,
      markdownTable(backendTable(summary)),
      ...describeBackend(summary).map(markdownText),
    ),
  ]
  return `${joinBlocks(fitComment(blocks))}\n`
}

/** Drops whole blocks, so that no table or fold is left open. */
function fitComment(blocks: string[]): string[] {
  const kept: string[] = []
  for (const block of blocks) {
    if (joinBlocks([...kept, block, CUT_NOTICE]).length < MAX_COMMENT_LENGTH) kept.push(block)
  }
  return kept.length === blocks.length ? kept : [...kept, CUT_NOTICE]
}
