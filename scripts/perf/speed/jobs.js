import assert from 'node:assert'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { installInto } from '../../../tests/support/build.ts'
import { measureVitest } from '../measure.js'

const CASES = 1540
const CONCURRENCY = 64
const MODELS = 2
const STEPS = 1000
const TURNS_PER_STEP = 10

/** One history with a question after each session, about a session half as old. */
function historyOfSteps(conversations, count) {
  const texts = conversations
    .flatMap(({ conversation }) => Object.values(conversation).filter(Array.isArray).flat())
    .map(({ text }) => text)
  const sessions = Array.from({ length: count }, (_, step) => ({
    id: `s${step}`,
    turns: Array.from(
      { length: TURNS_PER_STEP },
      (_, turn) => `${texts[(step * TURNS_PER_STEP + turn) % texts.length]} (${step})`,
    ),
  }))
  const questions = sessions.map(({ id }, step) => {
    const { id: evidence, turns } = sessions[Math.floor(step / 2)]
    return { question: turns[0].slice(0, 50), gold: turns[0].slice(-30), after: id, evidence }
  })
  return JSON.stringify({ sessions, questions })
}

function projectFiles(dataset) {
  const conversations = JSON.parse(readFileSync(dataset, 'utf8'))
  const copies = Array.from({ length: 10 }, (_, copy) =>
    conversations.map((item) => ({ ...item, sample_id: `${item.sample_id}-${copy}` })),
  )
  return {
    'package.json': '{ "type": "module" }',
    'tenfold.json': JSON.stringify(copies.flat()),
    'steps.json': historyOfSteps(conversations, STEPS),
    'fourfold-steps.json': historyOfSteps(conversations, 4 * STEPS),
    'vitest.config.js': `import { memtrial } from 'memtrial'
      export default { plugins: [memtrial({ adapter: 'bm25', topK: 10, concurrency: ${CONCURRENCY} })] }`,
    'benches/locomo/locomo.eval.ts': `import { describeBenchmark } from 'memtrial/vitest'
      await describeBenchmark('locomo')`,
    'benches/generated/generated.eval.ts': `import { describeBenchmark } from 'memtrial/vitest'
      await describeBenchmark('generated')`,
    'benches/custom/custom.eval.ts': `import { describeBenchmark } from 'memtrial/vitest'
      await describeBenchmark('custom')`,
    'plain.config.js': `export default { test: { maxConcurrency: ${CONCURRENCY}, include: ['*.plain.js'] } }`,
    'bare.plain.js': readFileSync(join(import.meta.dirname, 'bare.js')),
    'empty.plain.js': `import { test } from 'vitest'
      for (let number = 0; number < ${CASES}; number++) test('case ' + number, () => {})`,
  }
}

/** The runs to time, in a project that has memtrial installed. `cached` follows `full`. */
export function createJobs(parent, dataset, model) {
  const folder = join(parent, 'project')
  // Outside the project, as it is by default.
  const cache = join(parent, 'cache')
  installInto(folder)
  for (const [name, content] of Object.entries(projectFiles(dataset))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  const withModel = {
    MEMTRIAL_ANSWER_BASE_URL: model.url,
    MEMTRIAL_ANSWER_MODEL: 'answer',
    MEMTRIAL_JUDGE_MODEL: 'judge',
  }

  async function run(args, env, makesCalls = false) {
    rmSync(join(folder, 'results'), { recursive: true, force: true })
    model.calls = 0
    const common = { MEMTRIAL_DATASET: dataset, MEMTRIAL_CACHE: cache }
    const figures = await measureVitest(folder, args, { ...common, ...env })
    // Repeated questions share their calls. A cached run asks each model once which one it is.
    assert(makesCalls ? model.calls > 1.95 * CASES : model.calls <= MODELS, `${model.calls} calls`)
    return figures
  }

  return {
    bare: () => run(['--config=plain.config.js', 'bare'], withModel, true),
    full() {
      rmSync(cache, { recursive: true, force: true })
      return run(['benches/locomo'], withModel, true)
    },
    cached: () => run(['benches/locomo'], withModel),
    empty: () => run(['--config=plain.config.js', 'empty']),
    noModel: () => run(['benches/locomo']),
    generated: () => run(['benches/generated'], { MEMTRIAL_DATASET: undefined }),
    tenfold: () => run(['benches/locomo'], { MEMTRIAL_DATASET: 'tenfold.json' }),
    steps: () => run(['benches/custom'], { MEMTRIAL_DATASET: 'steps.json' }),
    fourfoldSteps: () => run(['benches/custom'], { MEMTRIAL_DATASET: 'fourfold-steps.json' }),
  }
}

/** Generates the `10m` split once, in the project that `createJobs` made. */
export function generateLargestSplit(parent) {
  const script = join(import.meta.dirname, 'largest-split.js')
  return JSON.parse(execFileSync(process.execPath, [script, join(parent, 'project')]))
}
