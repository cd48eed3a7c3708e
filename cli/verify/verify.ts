import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describeScore } from '../../reporters/content/publish.ts'
import {
  checkSummary,
  describeMismatch,
  figuresOf,
  hasTodaysRules,
  type Mismatch,
  mismatchesOf,
} from '../../src/analysis/consistency.ts'
import { TOLERANCE } from '../../src/analysis/stats/metric.ts'
import type { Figures } from '../../src/analysis/summarize.ts'
import { casesOf } from '../../src/benchmark/cases.ts'
import type { Config } from '../../src/config/settings.ts'
import type { GateResult, ThresholdCheck } from '../../src/contract/summary.ts'
import { FILES, type Run, readUncheckedRun } from '../../src/results/run-folder.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { groupBy } from '../../src/support/collections.ts'
import { isUserError } from '../../src/support/errors.ts'
import type { Log } from '../../src/support/log.ts'
import { readText } from '../../src/support/text-file.ts'
import type { Difference } from './case.ts'
import { type Checked, checkCases, sameRules } from './cases.ts'
import { caveatsOf, inherentLimits } from './caveats.ts'
import { checkRepeats } from './repeats.ts'
import { setUpAgain } from './setup.ts'

const OLDER_RULES =
  "The run was scored by other rules than this version's. What today's rules do not give is listed here, and is no difference."

/** What `memtrial verify --json` prints. */
export interface Verification extends Omit<Checked, 'isPartial'> {
  formatVersion: 1
  run: string
  /** `consistent`: nothing differs, but not all could be rebuilt. `unchecked`: the data set is missing. */
  status: 'verified' | 'consistent' | 'differs' | 'unchecked'
  /** The headline, as recomputed from the records. */
  score: string
  cases: number
  caveats: string[]
}

export interface Verified {
  verification: Verification
  run: Run
  /** Left out if the data set is not at hand. */
  setup?: Setup
}

/** Calls no model, and writes nothing to the folder. */
export async function verifyRun(folder: string, reader: Config, log: Log): Promise<Verified> {
  const run = readUncheckedRun(folder)
  const { manifest, records } = run
  let setup: Setup | undefined
  let obstacle = ''
  try {
    setup = await setUpAgain(manifest, reader, log)
  } catch (error) {
    if (!isUserError(error)) throw error
    obstacle = `No prompt, verdict or score of a case could be rebuilt. ${error.message}`
  }

  async function verifyRepeat(path: string): Promise<Checked> {
    const { verification } = await verifyRun(path, reader, log)
    return { ...verification, isPartial: verification.status === 'consistent' }
  }
  const checked = manifest.repeats
    ? await checkRepeats(run, verifyRepeat)
    : await checkCases(folder, manifest, setup, log)
  const figures = figuresOf(folder, manifest, records)
  const inSummary = [...checkSummary(run), ...checkGate(run.summary.gate, figures)]
  const differences = [
    ...checkPlan(run, setup),
    ...checked.differences,
    ...(setup ? checkManifest(run, setup) : []),
    ...inSummary.map((mismatch) => ({
      subject: FILES.summary,
      message: describeMismatch(mismatch, 'the records give'),
    })),
  ]
  const isOlder = setup
    ? Object.values(sameRules(manifest, setup)).includes(false)
    : !hasTodaysRules(manifest)
  const limits = [
    isOlder ? OLDER_RULES : '',
    obstacle,
    ...inherentLimits(manifest),
    ...checked.limits,
  ]
  const isPartial = isOlder || checked.isPartial
  const passed = !setup && !isOlder ? 'unchecked' : isPartial ? 'consistent' : 'verified'
  const verification: Verification = {
    formatVersion: 1,
    run: manifest.run,
    status: differences.length > 0 ? 'differs' : passed,
    score: describeScore(figures, manifest),
    cases: records.length,
    prompts: checked.prompts,
    differences,
    limits: [...new Set(limits.filter(Boolean))],
    caveats: caveatsOf(run, figures),
  }
  return { verification, run, setup }
}

/** One record for each case that the manifest plans, and a plan that its settings give. */
function checkPlan({ manifest, records }: Run, setup: Setup | undefined): Difference[] {
  const byId = groupBy(records, ({ id }) => id)
  const planned = new Set(manifest.cases)
  const each = (ids: Iterable<string>, isWrong: (id: string) => boolean, message: string) =>
    [...ids].filter(isWrong).map((subject) => ({ subject, message }))
  return [
    ...each(planned, (id) => !byId.has(id), 'it was planned, but has no record'),
    ...each(byId.keys(), (id) => !planned.has(id), 'it has a record, but was not planned'),
    ...each(byId.keys(), (id) => byId.get(id)?.length !== 1, 'it has more than one record'),
    ...each(
      setup && isChosenBySettings(manifest) ? setup.cases.map(({ id }) => id) : [],
      (id) => !planned.has(id),
      "the run's settings select it, but the run omits it",
    ),
  ]
}

function isChosenBySettings(manifest: Run['manifest']): boolean {
  const { filter, settings, imported, run } = manifest
  const isNarrowed = filter || settings.replay || imported || /-shard-\d+-of-\d+/.test(run)
  return hasTodaysRules(manifest) && !isNarrowed
}

/** What the manifest says of the benchmark, and the copies of the user's templates. */
function checkManifest({ folder, manifest }: Run, setup: Setup): Difference[] {
  const edited = Object.entries(manifest.templates ?? {}).flatMap(([role, text]) => {
    const subject = `${role}-template.txt`
    const path = join(folder, subject)
    const isSame = !existsSync(path) || readText(path).replaceAll('\r\n', '\n') === text
    return isSame ? [] : { subject, message: 'it is not the template that ran' }
  })
  if (!sameRules(manifest, setup).other) return edited
  const { metrics, profile, questionCount = Infinity } = manifest
  const { optionalCategories = [] } = setup.benchmark
  const least = casesOf(setup.dataset).filter(
    ({ question }) => !optionalCategories.includes(question.category),
  ).length
  const mismatches = mismatchesOf(
    {
      metrics,
      profile: { ...profile, departures: null },
      questionCount: Math.min(questionCount, least),
    },
    {
      metrics: setup.metrics,
      profile: { ...setup.profile, departures: null },
      questionCount: least,
    },
  )
  return [
    ...edited,
    ...mismatches.map((mismatch) => ({
      subject: FILES.manifest,
      message: describeMismatch(mismatch, 'the benchmark has'),
    })),
  ]
}

function isMissed({ operator, value, threshold }: ThresholdCheck): boolean {
  return (operator === '>=' ? threshold - value : value - threshold) > TOLERANCE
}

/** The baseline is not in the folder, so its verdict is taken as recorded. */
function checkGate({ status, thresholds, baseline }: GateResult, figures: Figures): Mismatch[] {
  const rebuilt = thresholds.map((check) => {
    const { metric, group } = check
    const scope = group === null ? figures : (figures.categories[group] ?? figures.tags[group])
    return { ...check, value: scope?.metrics[metric]?.value }
  })
  const isBlocked = thresholds.some(isMissed) || baseline?.blocked
  return mismatchesOf(
    { status, thresholds },
    { status: isBlocked ? 'failed' : status, thresholds: rebuilt },
    'gate',
  )
}
