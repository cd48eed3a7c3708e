// What to state beside a published number, and the command that gives it again.
import type { Figures } from '../../src/analysis/summarize.ts'
import { settingsSchema } from '../../src/config/schema.ts'
import { variableName } from '../../src/config/variables.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { counted, formatInterval, formatValue } from '../text/plain.ts'
import { describeCounts, describeSelection } from './run.ts'

/** The settings that can move a score, beside those that the fingerprint has. */
const SHAPING = [
  ...['dataset', 'categories', 'scenarios', 'limit', 'perCategory', 'seed', 'cutoffs'],
  ...['answerParams', 'judgeParams', 'repeats', 'until', 'maxErrors', 'allowEmptySearches'],
  ...['allowPaidIngest', 'replay', 'from'],
]

const MEANS: Record<MetricSpec['kind'], string> = {
  mean: 'micro mean',
  macro: 'macro mean',
  ratio: 'ratio of sums',
  harmonic: 'harmonic mean',
}

export function describeScore({ headline, metrics }: Figures, manifest: Manifest): string {
  const spec = manifest.metrics.find(({ name }) => name === headline)
  const { value = null, interval = null, n = 0, fewScenarios } = metrics[headline] ?? {}
  if (!spec || value === null) return 'no score'
  const scope = fewScenarios ? ', for these histories only' : ''
  const range = interval ? `95% interval ${formatInterval(interval, spec)}${scope}` : 'no interval'
  return `${headline} ${formatValue(value, spec)} (${range}), the ${MEANS[spec.kind]} over ${counted(n, 'question')}`
}

export function publishLines(summary: Summary, manifest: Manifest): string[] {
  const { benchmark, adapter, fingerprint, servedModels, templates, git, repeat, repeats } =
    manifest
  const { profile, counts, judgeModel } = summary
  const tokens = summary.metrics.contextTokens?.value ?? null
  const json = (label: string, value: object): string | false =>
    Object.keys(value).length > 0 && `${label} ${JSON.stringify(value)}`
  const roleParts = (role: 'answer' | 'judge'): (string | false)[] => [
    servedModels[role].length > 0 && `served as ${servedModels[role].join(', ')}`,
    json('parameters', fingerprint[`${role}Params`]),
    templates?.[role] !== undefined && `own prompt (${role}-template.txt)`,
  ]
  const rows: Record<string, (string | false | undefined)[]> = {
    Score: [describeScore(summary, manifest), !summary.complete && 'INCOMPLETE RUN'],
    Benchmark: [
      `${benchmark.title} version ${fingerprint.benchmarkVersion}`,
      `split ${summary.split}`,
      json('options', fingerprint.options),
    ],
    Categories: Object.entries(summary.categories).map(
      ([name, group]) => `${name} (${formatCount(group.counts.planned)})`,
    ),
    Questions: [describeCounts(summary), counts.errors === 0 && 'no errors'],
    Selection: [describeSelection(manifest)],
    Profile: [profile && `${profile.name}, after ${manifest.profile?.source}`],
    Departures: [profile && (profile.departures.join(' ') || 'none')],
    Backend: [
      `${adapter.name}, ${adapter.version ? `version ${adapter.version}` : 'version unknown'}`,
      json('options', adapter.options) || 'no options',
    ],
    Retrieval: [
      `top-k ${summary.topK}`,
      summary.contextBudget !== undefined && `context budget ${formatCount(summary.contextBudget)}`,
      tokens === null
        ? 'context tokens unknown'
        : `${formatCount(tokens)} context tokens a question (estimated)`,
    ],
    Answerer: [summary.answerer, ...roleParts('answer')],
    Judge: [
      summary.judge,
      judgeModel !== null && `model ${judgeModel}`,
      ...roleParts('judge'),
      fingerprint.judgeVotes > 1 && `${fingerprint.judgeVotes} votes`,
    ],
    'False accepts': [
      summary.judge !== 'none' && `<fill in, from: npx memtrial audit ${benchmark.name}>`,
    ],
    Repeats: [
      repeats && `the mean of ${repeats.length}`,
      repeat && `only repeat ${repeat.index} of ${repeat.count}`,
    ],
    'Chosen from': ['<fill in: how many runs you made>'],
    Code: [
      `memtrial ${manifest.memtrialVersion}`,
      git !== null && `commit ${git.commit.slice(0, 12)}`,
      git?.dirty && 'with uncommitted changes',
    ],
    Reproduce: [commandOf(manifest)],
    Verify: [`npx memtrial verify ${quoted(folderOf(manifest))}`],
  }
  return Object.entries(rows).flatMap(([label, parts]) => {
    const text = parts.filter(Boolean).join(', ')
    return text ? `${label}: ${text}` : []
  })
}

function folderOf({ settings, benchmark, run }: Manifest): string {
  const out = String(settings.out ?? 'results')
  // Another machine has no such absolute path.
  return [/^(?:[/\\]|\w:)/.test(out) ? 'results' : out, benchmark.name, run].join('/')
}

/** For a POSIX shell, in the project's folder. Keys are left to the environment. */
export function commandOf(manifest: Manifest): string {
  const { benchmark, fingerprint, filter = [], imported, adapter, settings } = manifest
  const own = Object.entries(fingerprint.options).map(([name, value]) => [
    variableName(benchmark.name, name),
    value,
  ])
  const common = Object.entries(settingsOf(manifest)).map(([name, value]) => [
    variableName(name),
    value,
  ])
  const variables = [...common, ...own]
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => `${name}=${quoted(textOf(value))}`)
  // Only Vitest's own command takes a filter of tags.
  const runner = filter.includes('--tags-filter')
    ? ['vitest', 'run', `benches/${benchmark.name}`]
    : ['memtrial', 'run', benchmark.name]
  const command =
    imported && !settings.replay
      ? [
          ...['memtrial', 'import', benchmark.name, ...imported.files.map(({ name }) => name)],
          ...['--label', adapter.label, ...(imported.partial ? ['--partial'] : [])],
          ...['--answer-field', imported.files[0]?.answerField ?? 'answer'],
        ]
      : [...runner, ...filter]
  return [...variables, 'npx', ...command.map(quoted)].join(' ')
}

function settingsOf(manifest: Manifest): Record<string, unknown> {
  const { settings, fingerprint, adapter, templates, split, reused } = manifest
  const { topK, contextBudget, answerer, agentSteps, judge, judgeModel, judgeVotes } = fingerprint
  const defaults: Record<string, unknown> = settingsSchema.parse({})
  const changed = SHAPING.filter(
    (name) => JSON.stringify(settings[name]) !== JSON.stringify(defaults[name]),
  )
  const templateOf = (role: 'answer' | 'judge'): string | undefined =>
    templates?.[role] === undefined ? undefined : `${folderOf(manifest)}/${role}-template.txt`
  const hasBackend = !settings.replay && adapter.source !== 'imported'
  const answers = reused?.stage !== 'answer' && !['none', 'imported'].includes(answerer)
  const hasModel = answers && !['extractive', 'adapter'].includes(answerer)
  return {
    ...(hasBackend && { adapter: adapter.source }),
    ...(hasBackend &&
      Object.keys(adapter.options).length > 0 && { adapterOptions: adapter.options }),
    split: split.startsWith('custom') ? split.split(':')[1] : split,
    ...Object.fromEntries(changed.map((name) => [name, settings[name]])),
    ...{ topK, contextBudget },
    ...(answers && { answerer: agentSteps ? 'agent' : hasModel ? 'model' : answerer }),
    ...(hasModel && {
      agentSteps,
      answerModel: agentSteps ? answerer.replace(/^agent \((.*)\)$/, '$1') : answerer,
      answerBaseUrl: settings.answerBaseUrl,
      answerTemplate: templateOf('answer'),
    }),
    judge: judge === 'none' ? settings.judge : judge,
    ...(judgeModel !== null && {
      judgeModel,
      judgeBaseUrl: settings.judgeBaseUrl,
      judgeTemplate: templateOf('judge'),
      judgeVotes: judgeVotes > 1 ? judgeVotes : undefined,
    }),
  }
}

function textOf(value: unknown): string {
  const isList = Array.isArray(value) && value.every((item) => /^[^,{[]+$/.test(String(item)))
  if (isList) return value.join(',')
  return typeof value === 'object' ? JSON.stringify(value) : String(value)
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}
