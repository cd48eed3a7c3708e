import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf, positionIn } from '../../support/fixtures.ts'
import { startModel, verdict } from '../../support/model-server.ts'
import { edit } from '../../support/runs-in-process.ts'

const judge = ({ prompt }) => verdict(positionIn(prompt) < 7)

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
