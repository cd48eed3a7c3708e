import { variableName } from '../../src/config/variables.ts'
import type { Fallback, Manifest } from '../../src/contract/manifest.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { counted, formatValue, type Table } from '../text/plain.ts'
import { describeRepeats } from './repeats.ts'
import { describeEstimates, describeGaps } from './retrieval.ts'

const FALLBACK_NAMES: Record<Fallback, (summary: Summary) => string> = {
  adapter: (summary) => `the ${summary.adapter} adapter`,
  split: () => 'the bundled sample',
  answerer: () => 'the extractive answerer',
  judge: () => 'the lexical judge',
}

export function titleOf(summary: Summary, manifest: Manifest): string {
  return `${summary.adapter} on ${manifest.benchmark.title}`
}

export function judgeOf({ judge, judgeModel }: Summary): string {
  return judgeModel === null ? judge : `${judge} (${judgeModel})`
}

export function setupOf(summary: Summary): string[] {
  return [
    `split ${summary.split}`,
    ...(summary.profile ? [`profile ${summary.profile.name}`] : []),
    `top-k ${summary.topK}`,
    ...(summary.contextBudget ? [`context budget ${formatCount(summary.contextBudget)}`] : []),
    `answerer ${summary.answerer}`,
    `judge ${judgeOf(summary)}`,
  ]
}

export function describeCounts({ counts }: Summary): string {
  const parts = [
    `${formatCount(counts.scored)} of ${counted(counts.planned, 'case')} scored`,
    counts.errors > 0 && counted(counts.errors, 'error'),
    counts.pending > 0 && `${formatCount(counts.pending)} not run`,
  ]
  return parts.filter(Boolean).join(', ')
}

/** How the questions were chosen, unless they are all of the split's. */
export function describeSelection(manifest: Manifest): string | undefined {
  const { settings, filter, cases, questionCount, imported } = manifest
  const { categories, scenarios, limit, perCategory, seed } = settings
  const isDrawn = limit !== undefined || perCategory !== undefined
  const given = { categories, scenarios, limit, perCategory, seed: isDrawn ? seed : undefined }
  const ways = [
    ...Object.entries(given).flatMap(([name, value]) =>
      value === undefined ? [] : `${variableName(name)}=${value}`,
    ),
    ...(filter ? [filter.join(' ') || 'a choice in Vitest'] : []),
    ...(imported?.partial ? ['a partial import'] : []),
  ]
  // Runs of the first release do not know the split's size.
  if (questionCount === undefined ? ways.length === 0 : cases.length >= questionCount)
    return undefined
  const total = questionCount === undefined ? '' : `${formatCount(questionCount)} `
  const how = ways.length > 0 ? `, chosen by ${ways.join(', ')}` : ''
  return `It has only ${formatCount(cases.length)} of the split's ${total}questions${how}.`
}

export function describeFallbacks(summary: Summary): string[] {
  const names = summary.fallbacks.map((fallback) => FALLBACK_NAMES[fallback](summary))
  const last = names.pop()
  if (!last) return []
  // Not Intl.ListFormat, which is slow to start.
  const list = names.length > 0 ? `${names.join(', ')} and ${last}` : last
  return [`Fell back to ${list}.`]
}

/** What a reader must know before quoting the scores. */
export function notesOf(summary: Summary): string[] {
  return [
    ...describeFallbacks(summary),
    ...summary.notes,
    ...describeEstimates(summary),
    ...describeGaps(summary),
    ...describeVotes(summary),
    ...describeRepeats(summary),
  ]
}

function describeVotes({ votes }: Summary): string[] {
  if (!votes) return []
  const accuracies = votes.accuracies.map((accuracy) => formatValue(accuracy)).join(', ')
  return [
    `Accuracy by each of the judge's votes: ${accuracies}. ` +
      `They disagree on ${formatValue(votes.disagreement)} of the answers.`,
  ]
}

export function describeErrors({ errors }: Summary): string[] {
  return errors.map(({ stage, message, count }) => `${formatCount(count)} × ${stage}: ${message}`)
}

/** What it takes to repeat the run. */
export function provenanceTable(summary: Summary, manifest: Manifest): Table {
  const { adapter, fingerprint, git, profile, servedModels } = manifest
  const json = (value: object): string =>
    Object.keys(value).length > 0 ? JSON.stringify(value) : ''
  const short = (hash: string | null): string => hash?.slice(0, 12) ?? ''
  const rows = [
    ['Run', summary.run],
    ['Started', manifest.startedAt],
    ['Finished', manifest.finishedAt ?? ''],
    ['Benchmark', `${manifest.benchmark.title}, version ${fingerprint.benchmarkVersion}`],
    ['Profile', profile ? `${profile.name}, after ${profile.source}` : ''],
    ['Benchmark options', json(fingerprint.options)],
    ['Data', `split ${summary.split}, hash ${short(fingerprint.data)}`],
    ['Adapter', [adapter.name, adapter.version].filter(Boolean).join(' ')],
    ['Adapter options', json(adapter.options)],
    ['Answerer', summary.answerer],
    ['Answer model as served', servedModels.answer.join(', ')],
    ['Answer parameters', json(fingerprint.answerParams)],
    ['Answer prompts hash', short(fingerprint.answerPrompts)],
    ['Judge', judgeOf(summary)],
    ['Judge model as served', servedModels.judge.join(', ')],
    ['Judge parameters', json(fingerprint.judgeParams)],
    ['Judge prompts hash', short(fingerprint.judgePrompts)],
    ['Commit', git ? `${short(git.commit)}${git.dirty ? ', with uncommitted changes' : ''}` : ''],
    ['memtrial', manifest.memtrialVersion],
  ]
  return { head: ['What', 'Value'], textColumns: 2, rows: rows.filter(([, value]) => value) }
}
