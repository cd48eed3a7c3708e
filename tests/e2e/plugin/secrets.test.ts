import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf } from '../../support/fixtures.ts'
import { createProject } from '../../support/project.ts'

const keyFor = (name) => `sk-${Buffer.from(name.padEnd(20, '.')).toString('hex')}`
const keysFor = (...names) => Object.fromEntries(names.map((name) => [name, keyFor(name)]))

function textIn(...folders) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n')
}

const CARELESS = `const { env } = process
export default { name: 'careless', open(scope) {
  console.log('client', { apiKey: env.LOGGED_KEY })
  process.stderr.write(env.PRINTED_KEY + '\\n')
  let searches = 0
  return { add() {}, search() {
    const refusal = Object.assign(new Error(env.THROWN_API_KEY_PROD.slice(0, 35)), { status: 400 })
    if (++searches === 1) throw refusal
    if (searches === 2) Promise.reject(Object.assign(new Error('late'), { sent: [env.REJECTED_KEY] }))
    return [{ text: env.TEXT_KEY, id: env.ID_KEY, time: env.TIME_KEY }]
  } }
} }`

test('no key reaches a file or the terminal, whatever the adapter does with it', async () => {
  const names = ['LOGGED_KEY', 'PRINTED_KEY', 'REJECTED_KEY', 'TEXT_KEY', 'ID_KEY', 'TIME_KEY']
  const keys = keysFor(...names, 'THROWN_API_KEY_PROD')
  const project = createProject({
    options: { adapter: './careless.js', split: 'sample', limit: 4 },
    files: { 'careless.js': CARELESS },
  })
  const reporters = ['blob', 'junit', 'json'].flatMap((name) => [
    `--reporter=${name}`,
    `--outputFile.${name}=results/${name}`,
  ])
  const { output } = await project.vitest(['benches/locomo', ...reporters], keys)
  const written = output + textIn(project.path('results'))
  expect(project.read('results/blob')).toContain('client')
  expect(project.lastRun().read('records.jsonl')).toContain('"id":"[redacted]"')
  for (const key of Object.values(keys)) expect(written).not.toContain(key.slice(0, 19))
})

test("secrets in a scope's state stay out of the run folder, and clearing still gets them", async () => {
  const { STATE_TOKEN, issued } = keysFor('STATE_TOKEN', 'issued')
  const SPY = `
    if (method === 'add') scope.state.set('login', { header: 'Bearer ' + process.env.STATE_TOKEN, token: '${issued}' })
    const { header, token } = scope.state.get('login')
    if (header !== 'Bearer ${STATE_TOKEN}' || token !== '${issued}') throw new Error('wrong login')`
  const project = createSpyProject({ conversations: 1, env: { SPY } })
  const home = { XDG_DATA_HOME: project.path('home'), HOME: project.path('home') }
  await project.run({ ...home, STATE_TOKEN, MEMTRIAL_STORES: 'keep' })
  const { folder, summary } = project.lastRun()
  expect(summary.complete).toBe(true)
  expect(textIn(folder)).not.toMatch(/sk-/)

  const without = await project.cli(['clear', folder, '--yes'], home)
  expect(without.output).toContain('needs STATE_TOKEN, which is not set')
  const cleared = await project.cli(['clear', folder, '--yes'], { ...home, STATE_TOKEN })
  expect(cleared.code, cleared.output).toBe(0)
})

test('a value that the conversation contains changes no result', async () => {
  const project = createSpyProject({ conversations: 1 })
  project.write('data.json', project.read('data.json').replaceAll('shelf', 'RACK-2024-A'))
  await project.run()
  const plain = outcomeOf(project.lastRun())
  await project.run({ PARTITION_KEY: 'RACK-2024-A' })
  expect(outcomeOf(project.lastRun())).toEqual(plain)
})
