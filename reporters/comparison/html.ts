import { join } from 'node:path'
import type { Comparison } from '../../src/analysis/compare/types.ts'
import type { Group } from '../../src/contract/summary.ts'
import { FILES } from '../../src/results/run-folder.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { causeWords } from '../content/causes.ts'
import { commitCell } from '../content/changes.ts'
import {
  comparisonNotes,
  comparisonTitle,
  describeAgreement,
  describeDifferences,
  flipTable,
  leaderboardKeys,
  linkedLeaderboard,
  PAIR_KEY,
  pairTable,
  rankCell,
  rankedRuns,
  sharedSetup,
  spendKeys,
  spendTable,
} from '../content/comparison.ts'
import { linkTo } from '../content/links.ts'
import { intervalFootnotes, labelOf } from '../content/metrics.ts'
import { barChart } from '../html/bars.ts'
import { causeStacks } from '../html/cause-charts.ts'
import { aboutScores, card, frame, hint, notice, titleBlock } from '../html/document.ts'
import { curveCard } from '../html/retrieval.ts'
import { type Content, html, htmlTable } from '../text/html.ts'
import { changeSection, type RecordReader } from './changes.ts'
import { scatter } from './scatter.ts'

const FLIPS_SHOWN = 500

export function comparisonHtml(comparison: Comparison, folder: string, read: RecordReader): string {
  const title = comparisonTitle(comparison)
  const metricLabel = labelOf(comparison.metric)
  const changes = changeSection(comparison, read)
  const [start, end] = frame({
    title,
    links: {
      leaderboard: 'Leaderboard',
      ...(changes && { changes: 'Changes' }),
      categories: 'Categories',
      pairs: 'Pairs',
    },
    styles: ['scatter.css', 'lines.css', 'browsers.css'],
    page: 'comparison',
  })
  const pairs = htmlTable('Pairs', pairTable(comparison))
  const body = html`<div id="leaderboard">
      ${titleBlock(title, sharedSetup(comparison))}
      ${notices(comparison)}
      <div class="columns">
        <div class="column">
          ${card(metricLabel, hint('With 95% intervals.'), rankChart(comparison, folder))}
          ${causeCard(comparison)}
        </div>
        ${card(`${metricLabel} against context tokens`, scatter(comparison))}
      </div>
      ${curveCard(rankedRuns(comparison))}
      ${card(
        'Leaderboard',
        htmlTable('Leaderboard', linkedLeaderboard(comparison, FILES.html, folder)),
        leaderboardKeys(comparison).map(hint),
      )}
      ${card(
        "The backends' own model calls",
        htmlTable('Backend calls', spendTable(comparison)),
        spendKeys(comparison).map(hint),
      )}
    </div>
    ${changes}
    <div id="categories" class="columns">${categoryCharts(comparison)}</div>
    <div id="pairs">
      ${card('Pairs', pairs && hint(PAIR_KEY), pairs)}
      ${comparison.judgeAgreement.map((judging) =>
        card(
          'Judge agreement',
          hint(describeAgreement(judging, FLIPS_SHOWN)),
          htmlTable('Flips', flipTable(judging, FLIPS_SHOWN)),
        ),
      )}
    </div>
    <footer>${hint(comparison.benchmark.credit)}</footer>`
  return `${start}${body.markup}${end}`
}

function notices(comparison: Comparison): Content {
  const differences = describeDifferences(comparison)
  return [
    differences.length > 0 &&
      notice('bad', html`<b>These runs were not measured alike.</b>`, differences),
    aboutScores('doubtful', comparisonNotes(comparison)),
  ]
}

/** Only runs whose causes are costed alike can share the chart. */
function causeCard(comparison: Comparison): Content {
  const runs = rankedRuns(comparison)
  const [words] = runs.map(({ summary }) => causeWords(summary))
  if (!words) return null
  const groups = runs
    .filter(({ summary }) => causeWords(summary).metric === words.metric)
    .map((run): [string, Group] => [run.label, run.summary])
  return card(`${words.title}, in each whole run`, causeStacks(groups, words.metric))
}

function rankChart(comparison: Comparison, folder: string): Content {
  const bars = rankedRuns(comparison).map((run) => ({
    label: run.label,
    href: linkTo(join(run.folder, FILES.html), folder),
    remark: `rank ${rankCell(run, comparison.runs)}${run.git ? ` · ${commitCell(run.git)}` : ''}`,
    measurement: run,
  }))
  return barChart(bars, comparison.metric)
}

function categoryCharts(comparison: Comparison): Content {
  const order = rankedRuns(comparison).map(({ label }) => label)
  return Object.entries(comparison.categories).map(([category, { runs }]) => {
    const bars = runs
      .toSorted((a, b) => order.indexOf(a.label) - order.indexOf(b.label))
      .map((run) => ({
        label: run.label,
        remark: `rank ${rankCell(run, runs)} · n = ${formatCount(run.n)}`,
        measurement: run,
      }))
    return card(category, barChart(bars, comparison.metric), intervalFootnotes(runs).map(hint))
  })
}
