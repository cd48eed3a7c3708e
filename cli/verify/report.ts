import { counted, formatInterval, formatUsd, formatValue } from '../../reporters/text/plain.ts'
import { paragraph, screen } from '../../reporters/text/terminal.ts'
import { groupBy } from '../../src/support/collections.ts'
import type { Rejudging } from './rejudge.ts'
import type { Verification } from './verify.ts'

/** For one case or file. Every case is named, however many there are. */
const MAX_MESSAGES = 3
const MAX_FLIPS = 10

const CANNOT_PROVE =
  'This shows only whether the folder agrees with itself and with the data set. It cannot detect a ' +
  'forged journal that agrees with itself, hits that the backend never gave, or the best of many ' +
  'runs. Test the verdicts with --rejudge, and the rest by running the command at the end of report.md.'

export function formatVerification(verification: Verification, rejudged?: Rejudging): string {
  const { run, score, limits, caveats } = verification
  return screen([
    [...paragraph(headOf(verification)), ...paragraph(`${run}, by its records: ${score}`)],
    list('Differences', describeDifferences(verification)),
    list('Not checked', limits),
    list('A sceptic should know', caveats),
    rejudged ? list('Your judge', describeRejudging(rejudged)) : [],
    paragraph(CANNOT_PROVE),
  ])
}

function list(title: string, items: string[]): string[] {
  return items.length > 0
    ? [...paragraph(title), ...items.flatMap((item) => paragraph(item, '- '))]
    : []
}

function headOf({ status, cases, prompts, differences }: Verification): string {
  const extent = `${counted(cases, 'case')} and ${counted(prompts, 'prompt')}`
  return {
    verified: `Verified: ${extent} were rebuilt, and nothing differs.`,
    consistent: `Consistent, but only partly rebuilt: nothing differs in ${extent}.`,
    unchecked:
      'Not verified: the records agree with the journal and the summary, but the data set is needed.',
    differs: `Not verified: ${counted(differences.length, 'difference')}.`,
  }[status]
}

function describeDifferences({ differences }: Verification): string[] {
  return [...groupBy(differences, ({ subject }) => subject)].map(([subject, all]) => {
    const shown = all.slice(0, MAX_MESSAGES).map(({ message }) => message.replace(/\.$/, ''))
    const more = all.length > MAX_MESSAGES ? [`and ${all.length - MAX_MESSAGES} more`] : []
    return `${subject}: ${[...shown, ...more].join('; ')}.`
  })
}

function describeRejudging(rejudged: Rejudging): string[] {
  const { judge, judgeModel, seed, agreement, kappa, accepted, flips, cachedCalls } = rejudged
  const acceptedOnlyBy = (side: string, name: string): string | false => {
    const ids = flips.filter(({ acceptedBy }) => acceptedBy === side).map(({ id }) => id)
    const rest = ids.length > MAX_FLIPS ? `, and ${ids.length - MAX_FLIPS} more` : ''
    return (
      ids.length > 0 && `Accepted only by ${name}: ${ids.slice(0, MAX_FLIPS).join(', ')}${rest}.`
    )
  }
  const lines = [
    `${judgeModel}, as the ${judge} judge, agrees on ${agreement.count} of ${counted(agreement.n, 'answer')} drawn with seed ${seed}: ` +
      `${formatValue(agreement.value)} (95% interval ${formatInterval(agreement.interval)})` +
      `${kappa === null ? '' : `, kappa ${kappa.toFixed(2)}`}.`,
    `The run accepts ${accepted.run} of them, and your judge ${accepted.reader}.`,
    acceptedOnlyBy('run', 'the run'),
    acceptedOnlyBy('reader', 'your judge'),
    cachedCalls > 0 &&
      `Replies from your cache: ${cachedCalls}. To ask anew, set MEMTRIAL_CACHE_MODE=off.`,
    rejudged.spentUsd > 0 && `It cost ${formatUsd(rejudged.spentUsd)}.`,
  ]
  return lines.filter((line) => line !== false)
}
