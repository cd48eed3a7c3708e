import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf, positionIn } from '../../support/fixtures.ts'
import { startModel, verdict } from '../../support/model-server.ts'
import { edit } from '../../support/runs-in-process.ts'

const judge = ({ prompt }) => verdict(positionIn(prompt) < 7)
const NO_MODELS = { MEMTRIAL_ANSWER_BASE_URL: '' }

/** The variables and arguments of the command at the end of a report. */
function commandIn(report) {
  const words = /^Reproduce: (.*)$/m.exec(report)[1].match(/(?:'[^']*'|\S)+/g)
  const plain = words.map((word) => word.replaceAll("'", ''))
  const variables = plain.slice(0, plain.indexOf('npx')).map((word) => word.split(/=(.*)/, 2))
  return [plain.slice(plain.indexOf('memtrial') + 1), Object.fromEntries(variables)]
}

test('a filtered run verifies, is judged again and reproduced; once edited, it is refused', async () => {
  const model = await startModel({ judge })
  const project = createSpyProject({ conversations: 1 })
  await project.run({ ...model.env, MEMTRIAL_TOP_K: '3', MEMTRIAL_ANSWER_PARAMS: '{"seed":7}' }, [
    '-t',
    'single-hop',
  ])
  const run = project.lastRun()
  const report = run.read('report.md')
  expect(report).toMatch(/Score: accuracy 40\.0% \(95% interval .*micro mean over 5 questions/)
  expect(report).toMatch(/Verify: npx memtrial verify results\/locomo\/\S+\n```\n$/)

  const lenient = await startModel()
  const verified = await project.cli(['verify', run.folder, '--rejudge', '100'], lenient.env)
  expect(verified.code, verified.output).toBe(0)
  const screen = verified.stdout.replace(/\s+/g, ' ')
  expect(screen).toContain('Verified: 5 cases and 10 prompts')
  expect(screen).toContain("only 5 of the split's 10 questions, chosen by -t single-hop")
  expect(screen).toContain('agrees on 2 of 5 answers')
  expect(screen).toContain('cannot detect a forged journal that agrees with itself')

  await project.cli(...commandIn(report))
  const again = project.lastRun()
  expect(again.folder).not.toBe(run.folder)
  expect(again.manifest.fingerprint).toEqual(run.manifest.fingerprint)
  expect(outcomeOf(again)).toEqual(outcomeOf(run))

  edit(run.folder, 'records.jsonl', (records) => {
    for (const { scores } of records) scores.accuracy = 1
  })
  const [named, ...refusals] = await Promise.all([
    project.cli(['verify', run.folder]),
    project.cli(['compare', run.folder, again.folder]),
    project.cli(['baseline', run.folder]),
    project.run({ ...model.env, MEMTRIAL_BASELINE: run.folder }),
  ])
  expect(named.code).toBe(1)
  expect(named.stdout.match(/^ {2}- c0\/q\d+/gm)).toEqual([7, 8, 9].map((at) => `  - c0/q00${at}`))
  for (const { code, output } of refusals) {
    expect(code, output).toBe(2)
    expect(output.replace(/\s+/g, ' ')).toMatch(/is 0\.4, but the records give 1/)
  }
})

test('repeats that were merged from shards verify, each and joined', async () => {
  let verdicts = 0
  const model = await startModel({ judge: () => verdict(verdicts++ % 3 === 0) })
  const project = createSpyProject({ model, env: { MEMTRIAL_REPEATS: '2', MEMTRIAL_LIMIT: '6' } })
  for (const shard of [1, 2]) {
    const args = [`--shard=${shard}/2`, '--reporter=blob', `--outputFile=blobs/${shard}.json`]
    await project.run({ MEMTRIAL_OUT: 'shards' }, args)
  }
  const merge = await project.vitest(['--merge-reports=blobs'], { MEMTRIAL_THRESHOLDS: 'f1=0' })
  expect(merge.code, merge.output).toBe(0)
  const joined = project.runs().find(({ manifest }) => manifest.repeats)
  expect(joined.read('report.md')).toContain('MEMTRIAL_REPEATS=2')
  const verify = async () =>
    JSON.parse((await project.cli(['verify', joined.folder, '--json'], NO_MODELS)).stdout)
  expect(await verify()).toMatchObject({
    differences: [],
    status: 'verified',
    cases: 6,
    prompts: 24,
  })

  const [, second] = joined.manifest.repeats
  const [{ id }] = joined.records
  edit(project.path('results', 'locomo', second), 'records.jsonl', ([record]) => {
    record.answer = 'Edited.'
  })
  const subjects = (await verify()).differences.map(({ subject }) => subject)
  expect(new Set(subjects)).toEqual(new Set([`${second}: ${id}`, id]))
})
