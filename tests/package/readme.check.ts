import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { startModel } from '../support/model-server.ts'
import { clone, emptyFolder, globalPrefix, start, succeed } from './shell.ts'

const read = (name) => readFileSync(join(clone(), name), 'utf8')

const blocks = (language) =>
  [...read('README.md').matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2])

const linesOf = (block) => block.trim().split('\n')
const isInstall = (block) => block.includes('memtrial init')
const project = emptyFolder()

test.each(
  blocks('sh')
    .filter((block) => !isInstall(block))
    .flatMap(linesOf),
)('in a clone: %s', async (line) => {
  writeFileSync(join(clone(), 'my-memory.ts'), blocks('ts')[0])
  if (line.endsWith('npm test')) return expect(read('.ci/run')).toMatch(/^step npm test$/m)
  // It needs Mem0, so the live suite mem0-python runs it.
  if (line.includes('mem0-python')) return expect(read('.ci/run')).toMatch(/test:live (-- )?quick/)
  if (line.includes('--ui')) return browse(line)

  const model = await startModel({ answer: () => '{"label": "CORRECT"}' })
  const usesKey = linesOf(blocks('sh').find((block) => block.includes('memtrial plan'))).includes(
    line,
  )
  writeFileSync(
    join(clone(), '.env'),
    usesKey ? /`(OPENAI_API_KEY=.*?)`/.exec(read('README.md'))[1] : '',
  )
  const output = await succeed(clone(), line, usesKey ? { OPENAI_BASE_URL: model.url } : {})
  if (/(vitest|memtrial) run/.test(line)) {
    expect(output).toMatch(/(\d+) of \1 cases scored/)
    expect(model.calls.length > 0).toBe(usesKey)
  }
  if (line.includes('--thresholds')) expect(output).toContain('Gate passed')
})

async function browse(line) {
  // Without a terminal, Vitest would not keep watching.
  const { output } = start(clone(), `${line} --watch --open=false`)
  await vi.waitFor(() => expect(output()).toContain('cases scored'), 120_000)
  const page = await fetch(/http:\/\/localhost:\S+/.exec(output())[0], { redirect: 'manual' })
  expect(page.status).toBeLessThan(400)
}

test('in an npm project, init installs it and gives a gated score', async () => {
  writeFileSync(join(project, 'package.json'), '{}')
  const outputs = []
  for (const line of linesOf(blocks('sh').find(isInstall)))
    outputs.push(await succeed(project, line, { npm_config_yes: 'true' }))
  expect(outputs.at(-1)).toMatch(/my-memory on Generated: (\d+) of \1 cases scored.*Gate passed/s)
  for (const peer of ['@lancedb', '@huggingface', '@aws-sdk', '@modelcontextprotocol', 'mem0ai']) {
    expect(existsSync(join(project, 'node_modules', peer)), peer).toBe(false)
  }
})

test('a global install runs in an empty folder', async () => {
  const env = globalPrefix()
  const [, install] = /`(npm install --global .*?)`/.exec(read('README.md'))
  const folder = emptyFolder()
  await succeed(folder, install, env)
  expect(await succeed(folder, 'memtrial run locomo --split sample', env)).toContain('cases scored')
})

test('the tarball is clean, and holds only our own files', async () => {
  const tarball = join(
    project,
    'benches',
    `memtrial-${JSON.parse(read('package.json')).version}.tgz`,
  )
  await succeed(clone(), `npx publint run --strict '${tarball}'`)
  await succeed(clone(), `npx attw --profile esm-only --no-definitely-typed '${tarball}'`)
  const paths = linesOf(await succeed(project, `tar -tzf '${tarball}'`))
  const allowed =
    /^package\/(bin|dist|adapters\/python|datasets\/samples|reporters\/html\/page|scripts\/prepare|templates|[^/]+$)/
  expect(paths.filter((path) => !allowed.test(path))).toEqual([])
  expect(paths).toContain('package/LICENSE')
})

test('the files that init wrote pass a strict type check', async () => {
  const tsc = join(clone(), 'node_modules', 'typescript', 'bin', 'tsc')
  const flags = '--noEmit --strict --skipLibCheck --module preserve --target es2022'
  await succeed(project, `node '${tsc}' ${flags} vitest.config.mts benches/*.ts benches/*/*.ts`)
})
