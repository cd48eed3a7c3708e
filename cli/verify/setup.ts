// A run's set-up, made again from its manifest.
import { applyTemplates } from '../../src/benchmark/templates.ts'
import type { Role } from '../../src/config/endpoints.ts'
import { type Overrides, settingsSchema } from '../../src/config/schema.ts'
import { type Config, createConfig } from '../../src/config/settings.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import { chooseAnswerer } from '../../src/run/answerers/choose.ts'
import { splitOfRun } from '../../src/run/plan/replay.ts'
import { type Setup, setUp } from '../../src/run/plan/setup.ts'
import { UserError } from '../../src/support/errors.ts'
import type { Log } from '../../src/support/log.ts'
import { findBenchmark } from '../set-up.ts'

/** They name the author's files and machine, which a stranger's folder must not choose for the reader. */
const NOT_TAKEN = /^(?:replay|from|envFile|python|\w+Template|\w+ApiKey)$/
/** No request is sent. It only takes the place of a URL that was redacted. */
const NOWHERE = 'http://localhost/v1'

/** Whether the answers were copied from another run or a file, so that this journal has none. */
export function hasCopiedAnswers({ fingerprint, reused, settings }: Manifest): boolean {
  return (
    fingerprint.answerer === 'imported' || reused?.stage === 'answer' || settings.from === 'judge'
  )
}

/** Who wrote the answers, if that can be done again without the backend. */
export function answererOf(manifest: Manifest): 'model' | 'agent' | 'extractive' | undefined {
  const { answerer, agentSteps } = manifest.fingerprint
  if (hasCopiedAnswers(manifest) || answerer === 'adapter' || answerer === 'none') return undefined
  if (answerer === 'extractive') return answerer
  return agentSteps ? 'agent' : 'model'
}

/** The reader's config says only where data and downloads are. Throws if the data is not the run's. */
export async function setUpAgain(manifest: Manifest, reader: Config, log: Log): Promise<Setup> {
  const benchmark = await findBenchmark(manifest.benchmark.name, reader)
  const { cache, offline, mirror, dataset: readersFile } = reader.settingsOf(benchmark.name)
  const { split, dataset } = splitOfRun(manifest)
  const config = createConfig({
    root: reader.root,
    options: { benchmarks: { [benchmark.name]: manifest.fingerprint.options } },
    env: {},
    overrides: {
      ...settingsOf(manifest),
      ...{ cache, offline, mirror, cacheMode: 'off' },
      ...{ split, dataset: dataset && (readersFile ?? dataset) },
    },
    point: { repeat: manifest.repeat?.index },
  })
  const setup = await setUp(benchmark, config, log)
  if (setup.dataset.hash !== manifest.fingerprint.data) {
    throw new UserError(
      `The data set here is not the one that the run used (split ${manifest.split}).` +
        (dataset ? ` Set MEMTRIAL_DATASET to a copy of its ${dataset}.` : ''),
    )
  }
  const { protocol } = applyTemplates(setup.protocol, manifest.templates ?? {})
  const answerer = chooseAnswerer(setup.settings, protocol, setup.answerer.model?.endpoint)
  return { ...setup, protocol, answerer }
}

function settingsOf(manifest: Manifest): Overrides {
  const { settings, fingerprint, until } = manifest
  const { topK, contextBudget, agentSteps, answerer, judge, judgeModel, judgeVotes } = fingerprint
  const fields: Record<string, { safeParse(value: unknown): { success: boolean } }> =
    settingsSchema.shape
  const taken = Object.fromEntries(
    Object.entries(settings).filter(
      ([name, value]) =>
        !NOT_TAKEN.test(name) &&
        Object.hasOwn(fields, name) &&
        fields[name]?.safeParse(value).success,
    ),
  )
  const urlOf = (role: Role): string => String(taken[`${role}BaseUrl`] ?? NOWHERE)
  return {
    ...taken,
    ...{ until, topK, contextBudget, agentSteps, judgeVotes },
    answerer: answererOf(manifest) ?? 'extractive',
    answerModel: agentSteps ? answerer.replace(/^agent \((.*)\)$/, '$1') : answerer,
    answerBaseUrl: urlOf('answer'),
    judge: judge === 'none' ? unusedJudgeOf(manifest) : (judge as Overrides['judge']),
    judgeModel: judgeModel ?? undefined,
    judgeBaseUrl: urlOf('judge'),
  }
}

/** The kind of judge may choose the answer prompt too, also in a run that judges nothing. */
function unusedJudgeOf(manifest: Manifest): Overrides['judge'] {
  const answerer = answererOf(manifest)
  const hadModel = answerer === 'model' || answerer === 'agent'
  return (manifest.settings.judge as Overrides['judge']) ?? (hadModel ? undefined : 'lexical')
}
