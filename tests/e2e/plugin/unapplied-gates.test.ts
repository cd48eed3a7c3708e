import { expect, test } from 'vitest'
import { commitAll } from '../../support/git.ts'
import { configWith, createProject, startProcess } from '../../support/project.ts'

const SAMPLE = { adapter: 'bm25', split: 'sample', limit: 8 }
const GATED = { ...SAMPLE, thresholds: { evidenceRecall: 0.1 } }
const OWN_TEST = { 'src/own.test.js': "import { test } from 'vitest'\ntest('own', () => {})" }
const TWO = { ...GATED, adapter: [{ name: 'bm25', label: 'mine' }, 'no-memory'] }
const BLOB = ['--shard=1/1', '--reporter=blob', '--outputFile=blobs/1.json']

const lastLines = ({ stdout }, count) => stdout.trim().split('\n').slice(-count).join('\n')
const labelsOf = (project) => project.runs().map(({ summary }) => summary.adapter)

test('a named benchmark that --changed drops fails the command', async () => {
  const project = createProject({ options: GATED, files: OWN_TEST })
  commitAll(project.root)
  project.write('src/own.test.js', `${OWN_TEST['src/own.test.js']}\n`)
  const { code, output } = await project.vitest(['benches/locomo', 'src', '--changed'])
  expect(output).toContain('locomo on bm25 was asked for and did not run')
  expect(code).toBe(2)
})

test('startVitest finds a benchmark beside own tests, also from another folder', async () => {
  const project = createProject({ options: GATED, files: OWN_TEST })
  project.write(
    'elsewhere/start.js',
    `import { startVitest } from 'vitest/node'
    await startVitest('test', ['benches/locomo'], { root: '..', watch: false })`,
  )
  const env = { MEMTRIAL_CACHE: project.path('.cache') }
  const started = startProcess(project.path('elsewhere'), process.execPath, ['start.js'], env)
  const { code, output } = await started.done
  expect(code, output).toBe(0)
  expect(project.lastRun().summary.gate.status).toBe('passed')
})

test("a merge of own tests fails a gate that the command sets, and mentions the config's", async () => {
  const project = createProject({ options: GATED, files: OWN_TEST })
  await project.vitest(BLOB)
  const merge = (env) => project.vitest(['--merge-reports=blobs'], env)
  const output = expect.stringContaining('Gate not applied: no blob in blobs has a benchmark')
  expect(await merge()).toMatchObject({ code: 0, output })
  expect(await merge({ MEMTRIAL_LOCOMO_BASELINE: 'main.json' })).toMatchObject({ code: 2, output })
})

test('a gate variable beside own tests alone is said not to apply', async () => {
  const project = createProject({ options: SAMPLE, files: OWN_TEST })
  const { code, output } = await project.vitest([], { MEMTRIAL_THRESHOLDS: 'evidenceRecall=0.5' })
  expect(output).toContain('Gate not applied: MEMTRIAL_THRESHOLDS is set')
  expect(code).toBe(0)
})

test('a merge finds a bench file that threw on import', async () => {
  const files = { ...OWN_TEST, 'benches/locomo/locomo.eval.js': "throw new Error('Oops')" }
  const project = createProject({ options: GATED, files })
  await project.vitest(['benches/locomo', 'src', ...BLOB])
  const merged = await project.vitest(['--merge-reports=blobs'])
  expect(merged).toMatchObject({ code: 2, output: expect.stringContaining('Oops') })
})

test('the last lines name each gated benchmark that a filter left out, and the share that ran', async () => {
  const project = createProject({ options: { ...GATED, limit: undefined } })
  const args = ['benches/locomo', 'benches/beam', 'benches/halumem', '--exclude=**/halumem/**']
  const result = await project.vitest([...args, '-t', 'sample-1.*q000'])
  expect(result.code, result.output).toBe(0)
  expect(lastLines(result, 2)).toMatch(/not applied: beam on bm25, because none of its cases/)
  expect(lastLines(result, 2)).toMatch(/not applied: halumem on bm25, because its file is excluded/)
  expect(result.stdout).toContain('Gate passed on 1 of 56 questions:')
  expect(project.lastRun().read('summary.md')).toContain('Gate passed on 1 of 56 questions:')
})

test("a gate under a bench file's name is not lost when its benchmark has another", async () => {
  const project = createProject({
    options: { ...SAMPLE, benchmarks: { small: { thresholds: { evidenceRecall: 1 } } } },
  })
  project.write('benches/small/small.eval.js', project.read('benches/locomo/locomo.eval.js'))
  const { code, output } = await project.vitest(['benches/small'])
  expect(output).toContain('Gate not applied: it is set for "small"')
  expect(code).toBe(2)
})

test.each([
  ['another bench file', 'benches/bad/bad.eval.js', 2],
  ['an own test', 'src/bad.test.js', 1],
])('nothing reads "Gate passed" when %s fails', async (_, path, expected) => {
  const project = createProject({ options: GATED, files: { [path]: "throw new Error('Oops')" } })
  const result = await project.vitest(['benches/locomo', path])
  expect(result.code).toBe(expected)
  expect(lastLines(result, 1)).toContain('The command failed')
  expect(result.output + project.lastRun().read('summary.md')).not.toContain('Gate passed')
})

test('of two adapters, the one that failed has the last word', async () => {
  const project = createProject({ options: { ...GATED, adapter: ['no-memory', 'bm25'] } })
  const { code, stdout } = await project.vitest(['benches/locomo'])
  expect(code).toBe(1)
  expect(stdout).toMatch(/Checks met.*adapter bm25[\s\S]*Gate failed.*adapter no-memory/)
})

test('a mistyped tag is refused, unless another benchmark has it', async () => {
  const project = createProject({ options: SAMPLE })
  const refusal = { code: 2, output: expect.stringMatching(/"multihop". Did you mean "multi-hop"/) }
  const typo = '--tags-filter=temporal || multihop'
  expect(await project.vitest(['benches/locomo', typo])).toMatchObject(refusal)
  expect(project.runs()).toEqual([])
  const both = ['benches/locomo', 'benches/beam']
  expect(await project.vitest([...both, typo])).toMatchObject(refusal)
  expect((await project.vitest([...both, '--tags-filter=multi-hop'])).code).toBe(0)
})

test.each([
  ['one config', ''],
  ['projects', "test: { projects: [{ test: { name: 'unit' } }] }"],
])("with %s, --project takes an adapter's label", async (_, rest) => {
  const files = { ...OWN_TEST, 'vitest.config.js': configWith(TWO, rest) }
  const project = createProject({ files })
  const chosen = await project.vitest(['benches/locomo', 'src', '--project=mine', ...BLOB])
  expect(chosen.code, chosen.output).toBe(0)
  expect(labelsOf(project)).toEqual(['mine'])

  const merged = await project.vitest(['--merge-reports=blobs', '--reporter=verbose'])
  expect(merged.output).not.toContain('own.test.js')
  expect(lastLines(merged, 1)).toContain('locomo on no-memory, because no blob has it')
  const typo = await project.vitest(['benches/locomo', '--project=mien'])
  expect(typo).toMatchObject({ code: 2, output: expect.stringContaining('Did you mean "mine"') })
})

test('a score that is not a finite number is an error', async () => {
  const bench = `import { defineBenchmark } from 'memtrial'
    import { describeBenchmark } from 'memtrial/vitest'
    const values = [0 / 0, 1 / 0, null, '1', undefined, 0]
    await describeBenchmark(defineBenchmark({
      name: 'own',
      judgeless: true,
      metrics: [{ kind: 'mean', name: 'odd' }],
      scenarios: [{
        sessions: [['My order is A1']],
        questions: values.map((_, at) => ({ question: 'Which order? ' + at, gold: 'A1' })),
      }],
      grade: ({ question }) => ({ correct: true, scores: { odd: values[question.text.at(-1)] } }),
    }))`
  const project = createProject({ files: { 'benches/own/own.eval.js': bench } })
  const { code, output } = await project.vitest(['benches/own'])
  expect(output).toContain('score "odd" is NaN')
  expect(code).toBe(2)
  expect(project.lastRun('own').summary.counts).toMatchObject({ errors: 4, scored: 2 })
})
