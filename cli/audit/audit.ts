import { casesOf, selectCases } from '../../src/benchmark/cases.ts'
import { goldText } from '../../src/benchmark/golds.ts'
import type { Fallback } from '../../src/contract/manifest.ts'
import { createGateway } from '../../src/model/gateway.ts'
import { createModel } from '../../src/model/model.ts'
import type { Ask } from '../../src/run/answerers/answerer.ts'
import { grade } from '../../src/run/cases/grade.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { isCallError, messageOf, UserError } from '../../src/support/errors.ts'
import type { Log } from '../../src/support/log.ts'
import { redact } from '../../src/support/redact.ts'
import { canProbe, deriveProbes, rightProbesFor } from './derive.ts'
import { type Probe, type ProbeOptions, RIGHT, readProbes } from './probes.ts'
import { type Outcome, type Tally, tally } from './tally.ts'

/** Enough for no mistakes to show a rate below 5%. */
const DEFAULT_QUESTIONS = 100

const FALLBACK_NOTES: Partial<Record<Fallback, string>> = {
  split: 'The data set is not on disk and was not downloaded, so the bundled sample stands in.',
  judge: 'No judge model is configured, so this is the lexical judge. Set OPENAI_API_KEY.',
}

/** What `memtrial audit --json` prints. */
export interface Audit extends Tally {
  formatVersion: 1
  benchmark: string
  split: string
  judge: string
  judgeModel: string | null
  /** The probe file; `null` for probes derived from the data set. */
  probeFile: string | null
  /** No more probes were errors than the settings allow. */
  complete: boolean
  /** What the budget counted: models without a known price are not in it. */
  spentUsd: number
  notes: string[]
}

interface ProbeSet {
  probes: Probe[]
  notes: string[]
}

/** Has the benchmark's judge, as configured, grade answers whose verdicts are known. */
export async function auditJudge(
  setup: Setup,
  probeFile: string | undefined,
  log: Log,
  options: ProbeOptions = {},
): Promise<Audit> {
  const { benchmark, settings, judgeEndpoint } = setup
  if (setup.protocol.judgeless) {
    throw new UserError(`${benchmark.title} is graded by rule, so it has no judge to audit.`)
  }
  const { probes, notes } = probeFile
    ? await probesInFile(setup, probeFile, options)
    : derivedProbes(setup)
  const context = createGateway(settings, log)
  const model = judgeEndpoint && createModel(judgeEndpoint, context)
  const ask: Ask = (_role, request, vote) => {
    if (!model) throw new Error('The lexical judge asks no model.')
    return model.ask({ ...request, vote })
  }

  async function outcomeOf({ id, kind, question, answer }: Probe): Promise<Outcome> {
    const probe = { id, kind, question: question.text, gold: goldText(question), answer }
    try {
      const { correct, reason = null } = await grade(setup, { question, answer, memories: [] }, ask)
      return { ...probe, accepted: correct, reason }
    } catch (error) {
      const reason = redact(messageOf(error))
      if (isCallError(error) && error.kind === 'fatal') context.stop.request(reason)
      return { ...probe, accepted: null, reason }
    }
  }

  if (model)
    log.info(
      `Judging ${probes.length} probes with ${judgeEndpoint.model}, within a $${settings.budget} budget.`,
    )
  const result = tally(await Promise.all(probes.map(outcomeOf)))
  return {
    formatVersion: 1,
    benchmark: benchmark.name,
    split: setup.split,
    judge: setup.judge,
    judgeModel: judgeEndpoint?.model ?? null,
    probeFile: probeFile ?? null,
    complete: result.counts.judged > 0 && result.counts.errors <= settings.maxErrors,
    spentUsd: context.budget.spentUsd,
    notes: [...setup.fallbacks.flatMap((fallback) => FALLBACK_NOTES[fallback] ?? []), ...notes],
    ...result,
  }
}

function derivedProbes({ benchmark, dataset, settings }: Setup): ProbeSet {
  const limit = settings.limit ?? (settings.perCategory ? undefined : DEFAULT_QUESTIONS)
  // Drawn from the questions that can be probed, so that the limit is met.
  const scenarios = dataset.scenarios.map((scenario) => ({
    ...scenario,
    steps: scenario.steps.map((step) => ({ ...step, questions: step.questions.filter(canProbe) })),
  }))
  const probes = deriveProbes(
    selectCases(benchmark, { ...dataset, scenarios }, { ...settings, limit }),
  )
  if (probes.length === 0) {
    throw new UserError(
      'No selected question has a gold answer to derive probes from. Select others, or give --probes.',
    )
  }
  const caveat =
    'These probes are made by rule and are easier than real answers, so take the rates as a floor.'
  return { probes, notes: [caveat] }
}

async function probesInFile(
  { benchmark, dataset, settings }: Setup,
  path: string,
  options: ProbeOptions,
): Promise<ProbeSet> {
  const cases = casesOf(dataset)
  const model = cases.find(({ question }) => canProbe(question) && !question.unanswerable)?.question
  if (!model)
    throw new UserError(
      `${benchmark.title} has no question with a gold answer to judge probes like.`,
    )
  const { probes, foreign, unanswered, answerField } = await readProbes(
    path,
    { benchmark, cases, model },
    options,
  )
  const kept = probes.slice(0, settings.limit)
  const added = kept.some(({ kind }) => kind === RIGHT) ? [] : rightProbesFor(kept)
  const notes = [
    `The answers were read from "${answerField}".`,
    unanswered > 0 && `Rows without an answer are left out: ${unanswered}.`,
    foreign > 0 &&
      `${foreign} of ${probes.length} probes are not questions of this data set, and are judged as ${model.category} questions.`,
    kept.length < probes.length &&
      `Only the first ${kept.length} of ${probes.length} probes are judged, by MEMTRIAL_LIMIT.`,
    added.length > 0 &&
      `The file has no right answers, so ${added.length} were derived from its golds.`,
  ]
  return { probes: [...kept, ...added], notes: notes.filter((note) => note !== false) }
}
