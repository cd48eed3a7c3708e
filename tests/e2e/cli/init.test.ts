import { existsSync, readdirSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createProject } from '../../support/project.ts'

function bareProject(files = {}) {
  const project = createProject()
  for (const name of readdirSync(project.root)) rmSync(project.path(name), { recursive: true })
  for (const [name, content] of Object.entries(files)) project.write(name, content)
  return project
}

test('in a new project, init gives an adapter that conforms, and names the licences', async () => {
  const project = bareProject({ 'package.json': '{}', '.gitignore': '*.tgz\r\n.env' })
  expect(await project.cli(['init'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/locomo: .*non-commercial/),
  })
  expect(project.read('.gitignore')).toBe('*.tgz\r\n.env\nnode_modules/\n!memtrial-*.tgz\n')
  expect(existsSync(project.path('.github/workflows/memtrial.yml'))).toBe(true)
  const check = await project.cli(['check'])
  expect(check.code, check.output).toBe(0)
  const { code, output } = await project.vitest(['benches/locomo'])
  expect(code, output).toBe(0)
  expect(project.lastRun().summary).toMatchObject({ adapter: 'my-memory', split: 'sample' })
})

test('beside a Vitest config and unit tests, init changes no file and no exit code', async () => {
  const files = {
    'package.json': '{}',
    '.env.example': 'MINE=1\n',
    'vitest.config.mjs': 'export default { test: { globals: true } }\n',
    'unit.test.js': "test('fails', () => expect(1).toBe(2))\n",
  }
  const project = bareProject(files)
  const { output } = await project.cli(['init', '--benchmark', 'locomo,memconflict'])
  expect(readdirSync(project.path('benches'))).toEqual(['locomo', 'memconflict', 'my-memory.ts'])
  for (const [name, content] of Object.entries(files)) expect(project.read(name)).toBe(content)

  const own = await project.vitest([])
  expect(own).toMatchObject({ code: 1, output: expect.stringMatching(/Tests +1 failed \(1\)/) })
  expect(project.runs()).toEqual([])
  const [, advised] = /npx vitest run (.*)/.exec(output)
  const bench = await project.vitest(advised.split(' '))
  expect(bench.code, bench.output).toBe(0)
  expect(project.lastRun().summary.gate.status).toBe('passed')
  expect((await project.cli(['init', '--benchmark', 'locomo'])).output).not.toMatch(/created|added/)
})
