import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createSpyProject, positionIn } from '../../support/fixtures.ts'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

const seventyPercent = { judge: ({ prompt }) => verdict(positionIn(prompt) < 7) }

/** Vitest 4 prints a JSON or JUnit report, and Vitest 5 writes it to a file. */
function reportIn(stdout) {
  const [, path] = /report written to (.+)/.exec(stdout) ?? []
  return path ? readFileSync(path, 'utf8') : stdout
}

test('the gate alone decides the exit code, whichever reporter is passed', async () => {
  const project = createSpyProject({ model: await startModel(seventyPercent) })

  const passed = await project.run({ MEMTRIAL_THRESHOLDS: 'accuracy=0.6,temporal.accuracy=1' }, [
    '--reporter=json',
  ])
  expect(passed.code, passed.output).toBe(0)
  expect(JSON.parse(reportIn(passed.stdout))).toMatchObject({
    numPassedTests: 14,
    numFailedTests: 6,
  })
  expect(project.lastRun().summary).toMatchObject({
    metrics: { accuracy: { value: 0.7, n: 20 } },
    gate: { status: 'passed' },
  })

  const failed = await project.run({ MEMTRIAL_THRESHOLDS: 'accuracy=0.8' }, ['--reporter=dot'])
  expect(failed.code).toBe(1)
  expect(failed.output).toMatch(
    /WrongAnswer: Question: Where is the barrel0\?\nJudge: Scripted\.[\s\S]*shelf 7/,
  )
  expect(failed.stdout.trim().split('\n').slice(-4).join('\n')).toMatch(
    /spy.*answer-model[\s\S]*judge-model/,
  )
})

test('wrong answers can be annotations, for systems that read JUnit', async () => {
  const project = createSpyProject({
    model: await startModel(seventyPercent),
    options: { wrongAnswers: 'annotate', thresholds: { accuracy: 0.8 } },
  })
  const { code, stdout } = await project.run({}, ['--reporter=junit'])
  expect(code).toBe(1)
  expect(reportIn(stdout).match(/(?<=" type=")\w+(?=">)/g)).toEqual(['GateError'])
  expect(reportIn(stdout).match(/Wrong answer\./g)).toHaveLength(6)
})

test('a judge that fails or cannot be read yields errors, never scores, and nothing is cached', async () => {
  const replies = [
    { status: 500 },
    'I think the answer is CORRECT.',
    '{"label": "INCORRECT"}',
    '',
    'INCORRECT',
  ]
  const model = await startModel({
    judge: ({ prompt }) => replies[positionIn(prompt)] ?? verdict(true),
  })
  const project = createSpyProject({ model, env: { MEMTRIAL_RETRIES: '1' } })

  const { code, output } = await project.run({ MEMTRIAL_THRESHOLDS: 'accuracy=0.1' })
  expect(code).toBe(2)
  expect(output).toContain('Run the same command again')
  const { summary, records } = project.lastRun()
  expect(summary).toMatchObject({
    complete: false,
    counts: { planned: 20, scored: 10, errors: 10 },
    gate: { status: 'skipped' },
  })
  for (const record of records.filter(({ category }) => category === 'temporal')) {
    expect(record).toMatchObject({ status: 'error', error: { stage: 'judge' }, correct: null })
    expect(record.scores).toEqual({})
  }

  model.judge = () => verdict(false)
  model.takeCounts()
  project.takeCalls()
  expect((await project.run()).code).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 0, judge: 10 })
  expect(project.takeCalls()).toEqual([])
  expect(project.runs()).toHaveLength(1)
  expect(project.lastRun().summary.metrics.accuracy).toMatchObject({ value: 0.5, n: 20 })
})

test('errors within MAX_ERRORS leave a run complete, and out of the score', async () => {
  const model = await startModel({
    judge: ({ prompt }) => (positionIn(prompt) === 0 ? { status: 400 } : verdict(true)),
  })
  const project = createSpyProject({ model })
  expect((await project.run({ MEMTRIAL_MAX_ERRORS: '2' })).code).toBe(0)
  expect(project.lastRun().summary).toMatchObject({
    complete: true,
    metrics: { accuracy: { value: 1, n: 18 } },
  })
})

test('a bad key stops the run at once, and is never written or printed', async () => {
  const key = 'sk-secret-0123456789'
  const model = await startModel({
    answer: () => ({ status: 401, body: { error: { message: `Bad key ${key}` } } }),
  })
  const project = createSpyProject({ model })
  const { code, output } = await project.run({
    MEMTRIAL_ANSWER_API_KEY: key,
    MEMTRIAL_JUDGE_BASE_URL: model.url.replace('//', '//me:hunter2pass@'),
    MEMTRIAL_ADAPTER_OPTIONS: '{"token": "tok-abcdefgh"}',
    MEMTRIAL_CONCURRENCY: '2',
    MEMTRIAL_DEBUG: '1',
  })
  expect(code).toBe(2)
  expect(output).toContain('Check the key')
  expect(output).toContain('[debug] spy search')
  expect(model.calls.length).toBeLessThanOrEqual(2)
  const { folder, read } = project.lastRun()
  for (const text of [output, ...readdirSync(folder).map(read)]) {
    expect(text).not.toMatch(/sk-secret|hunter2pass|tok-abcdefgh/)
  }
})

test('an adapter that stores nothing is stopped before answers are paid for, unless that is allowed', async () => {
  const model = await startModel()
  const project = createSpyProject({
    model,
    env: { SPY: "if (method === 'add') return 'dropped'" },
  })
  const { code, output } = await project.run()
  expect(code).toBe(2)
  expect(output).toContain('MEMTRIAL_ALLOW_EMPTY_SEARCHES=1')
  expect(model.calls).toEqual([])

  expect((await project.run({ MEMTRIAL_ALLOW_EMPTY_SEARCHES: '1' })).code).toBe(0)
  expect(model.takeCounts().answer).toBe(20)
})

test('a killed worker leaves an incomplete run with its reports', async () => {
  const project = createSpyProject({
    env: { SPY: "if (method === 'search' && count === 15) process.kill(process.pid, 'SIGKILL')" },
  })
  expect((await project.run()).code).toBe(2)
  expect(project.lastRun().summary).toMatchObject({ complete: false, counts: { planned: 20 } })
})

test.each([
  ['a -t that matches nothing', {}, ['-t', 'temproal'], /No case is selected[\s\S]*temporal/],
  ['an unknown metric', { MEMTRIAL_THRESHOLDS: 'acuracy=0.5' }, [], /Did you mean "accuracy"/],
  [
    'a gated category with no case',
    { MEMTRIAL_THRESHOLDS: 'multi-hop.evidenceRecall=0.1' },
    ['-t', 'temporal'],
    /multi-hop/,
  ],
  [
    'a gate on a fallback',
    { MEMTRIAL_THRESHOLDS: 'accuracy=0' },
    [],
    /MEMTRIAL_SPLIT=sample MEMTRIAL_JUDGE=lexical/,
  ],
  ['a misspelt variable', { MEMTRIAL_TOPK: '5' }, [], /Did you mean MEMTRIAL_TOP_K\?/],
  ['an unknown adapter', { MEMTRIAL_ADAPTER: 'bm26' }, [], /Did you mean "bm25"/],
])('%s exits 2', async (name, env, args, message) => {
  const split = name.includes('fallback') ? '' : 'sample'
  const { code, output } = await createProject().vitest(['benches/locomo', ...args], {
    MEMTRIAL_SPLIT: split,
    ...env,
  })
  expect(output).toMatch(message)
  expect(output).not.toMatch(/^\s+at /m)
  expect(code).toBe(2)
})

test('a mistyped bench path is refused, also beside a right one', async () => {
  const { code, output } = await createProject().vitest(['benches/beam', 'benches/locmo'])
  expect(code).not.toBe(0)
  expect(output).toMatch(/no bench file in benches\/locmo.*benches\/locomo/)
})

test('a bench file that throws on import fails the command, though the other passes', async () => {
  const project = createProject({
    files: { 'benches/broken/broken.eval.js': "throw new Error('Oops')" },
  })
  const { code, output } = await project.vitest(['benches/locomo', 'benches/broken'])
  expect(output).toContain('Oops')
  expect(project.lastRun().summary.complete).toBe(true)
  expect(code).toBe(2)
})

test('a judge that accepts everything is pointed out', async () => {
  const model = await startModel({ judge: () => '{"reason": "CORRECT", "label": "CORRECT"}' })
  const { code, output } = await createSpyProject({ model }).run()
  expect(code).toBe(0)
  expect(output).toContain('The judge accepted all 20 answers.')
})
