import colors from 'picocolors'
import type { Comparison } from '../../src/analysis/compare/types.ts'
import {
  categoryTable,
  comparisonNotes,
  comparisonTitle,
  describeAgreement,
  describeDifferences,
  flipTable,
  leaderboardKeys,
  leaderboardTable,
  PAIR_KEY,
  pairTable,
  rankedRuns,
  sharedSetup,
  spendKeys,
  spendTable,
} from '../content/comparison.ts'
import { curveTable } from '../content/retrieval.ts'
import { footnote, paragraph, screen, terminalTable } from '../text/terminal.ts'

const FLIPS_SHOWN = 10

export function comparisonScreen(comparison: Comparison): string {
  const notes = [...describeDifferences(comparison), ...comparisonNotes(comparison)]
  return screen([
    [
      ...paragraph(comparisonTitle(comparison)).map(colors.bold),
      ...footnote(sharedSetup(comparison).join(' · ')),
    ],
    [
      ...terminalTable(leaderboardTable(comparison)),
      ...leaderboardKeys(comparison).flatMap(footnote),
    ],
    terminalTable(categoryTable(comparison)),
    terminalTable(curveTable('textRecall within tokens', rankedRuns(comparison))),
    [...terminalTable(spendTable(comparison)), ...spendKeys(comparison).flatMap(footnote)],
    comparison.pairs.length > 0
      ? [...terminalTable(pairTable(comparison)), ...footnote(PAIR_KEY)]
      : [],
    ...comparison.judgeAgreement.map((judging) => [
      ...paragraph(describeAgreement(judging, FLIPS_SHOWN)),
      ...terminalTable(flipTable(judging, FLIPS_SHOWN)),
    ]),
    notes.flatMap((note, at) =>
      paragraph(note, (at === 0 ? 'Notes' : '').padEnd(7)).map(colors.yellow),
    ),
  ])
}
