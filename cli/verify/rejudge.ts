// The reader's own judge on a sample of a run's answers.
import { judgeAgreement } from '../../src/analysis/compare/judge-agreement.ts'
import type { JudgeAgreement } from '../../src/analysis/compare/types.ts'
import { type Case, casesOf } from '../../src/benchmark/cases.ts'
import { fileSourceOf } from '../../src/benchmark/load.ts'
import { type Endpoint, missingEndpoint, resolveEndpoints } from '../../src/config/endpoints.ts'
import type { Config } from '../../src/config/settings.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import type { Account } from '../../src/model/exchange.ts'
import { createGateway } from '../../src/model/gateway.ts'
import { createModel } from '../../src/model/model.ts'
import { type Run, readMemories, readRecords } from '../../src/results/run-folder.ts'
import type { Ask } from '../../src/run/answerers/answerer.ts'
import { grade } from '../../src/run/cases/grade.ts'
import { chooseRoles } from '../../src/run/plan/roles.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { isCallError, messageOf, UserError } from '../../src/support/errors.ts'
import { sha256 } from '../../src/support/hash.ts'
import type { Log } from '../../src/support/log.ts'
import { redact } from '../../src/support/redact.ts'

export interface Rejudging extends Pick<JudgeAgreement, 'agreement' | 'kappa' | 'flips'> {
  judge: string
  judgeModel: string
  seed: number
  /** How many of the answers that both judged each side accepts. */
  accepted: { run: number; reader: number }
  /** Replies from the reader's cache, which may be the very ones that the run got. */
  cachedCalls: number
  errors: { id: string; message: string }[]
  complete: boolean
  spentUsd: number
}

export async function rejudge(
  run: Run,
  recorded: Setup,
  count: number,
  reader: Config,
  log: Log,
): Promise<Rejudging> {
  const setup = await withReadersJudge(run, recorded, reader, log)
  const { settings, judgeEndpoint } = setup
  const sample = sampleOf(run, setup, count)
  const gateway = createGateway(settings, log)
  const model = createModel(judgeEndpoint, gateway)
  let cachedCalls = 0
  const account: Account = {
    recall: () => undefined,
    observe({ cached }) {
      if (cached) cachedCalls++
    },
    charge() {},
  }
  const ask: Ask = (_role, request, vote) => model.ask({ ...request, vote, account })
  const errors: Rejudging['errors'] = []

  async function regrade([record, { question }]: [CaseRecord, Case]): Promise<CaseRecord[]> {
    const hits = readMemories(run.folder, record)
    const answer = record.answer ?? ''
    const attempt = { question, answer, memories: hits ?? [], memoriesUnknown: !hits }
    try {
      return [{ ...record, correct: (await grade(setup, attempt, ask)).correct }]
    } catch (error) {
      const message = redact(messageOf(error))
      if (isCallError(error) && error.kind === 'fatal') gateway.stop.request(message)
      errors.push({ id: record.id, message })
      return []
    }
  }

  log.info(
    `Judging ${sample.length} answers with ${judgeEndpoint.model}, within a $${settings.budget} budget.`,
  )
  const again = (await Promise.all(sample.map(regrade))).flat()
  const judged = new Set(again.map(({ id }) => id))
  const before = sample.map(([record]) => record).filter(({ id }) => judged.has(id))
  const { agreement, kappa, flips } = judgeAgreement(
    { label: 'run', records: before },
    { label: 'reader', records: again },
  )
  const accepted = (records: CaseRecord[]): number => records.filter((each) => each.correct).length
  return {
    judge: setup.judge,
    judgeModel: judgeEndpoint.model,
    seed: settings.seed,
    agreement,
    kappa,
    accepted: { run: accepted(before), reader: accepted(again) },
    flips,
    cachedCalls,
    errors,
    complete: again.length > 0 && errors.length <= settings.maxErrors,
    spentUsd: gateway.budget.spentUsd,
  }
}

/** Nothing of the run's judge is taken but its kind, and least of all its server or its author's prompt. */
async function withReadersJudge(
  run: Run,
  setup: Setup,
  reader: Config,
  log: Log,
): Promise<Setup & { judgeEndpoint: Endpoint }> {
  const { benchmark, options, profile, protocol } = setup
  if (protocol.judgeless)
    throw new UserError(`${benchmark.title} is graded by rule, so it has no judge. Drop --rejudge.`)
  const own = reader.settingsOf(benchmark.name)
  const judge =
    own.judge ?? (run.manifest.fingerprint.judge === 'published' ? 'published' : 'builtin')
  if (judge === 'lexical')
    throw new UserError('--rejudge needs a model as the judge. Unset MEMTRIAL_JUDGE.')
  const judgeEndpoint = resolveEndpoints(own, reader.env).judge
  if (!judgeEndpoint) throw missingEndpoint('judge', '--rejudge')
  const settings = { ...own, judge, until: 'judge', answerer: 'extractive' } as const
  const files = fileSourceOf(settings, log)
  const roles = await chooseRoles(settings, reader.env, undefined, profile, (kind) =>
    benchmark.protocol({ judge: kind, options, files }),
  )
  return { ...setup, ...roles, settings, judgeEndpoint }
}

/** Each answer is as likely as any other, and a larger sample includes a smaller one. */
function sampleOf(run: Run, { dataset, settings }: Setup, count: number): [CaseRecord, Case][] {
  const items = new Map(casesOf(dataset).map((item) => [item.id, item]))
  const drawn = run.records
    .filter(({ id, status }) => status === 'scored' && items.has(id))
    .filter(({ answer, correct }) => answer !== null && correct !== null)
    .map(({ id }) => ({ id, lot: sha256(`rejudge/${settings.seed}/${id}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
  if (drawn.length === 0)
    throw new UserError('The run has no judged answer to grade again. Drop --rejudge.')
  const ids = new Set(drawn.slice(0, count).map(({ id }) => id))
  const sample: [CaseRecord, Case][] = []
  for (const record of readRecords(run.folder)) {
    if (ids.delete(record.id)) sample.push([record, items.get(record.id) as Case])
  }
  return sample
}
