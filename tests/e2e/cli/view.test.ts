import { chmodSync, cpSync, existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { createProject } from '../../support/project.ts'

const RELEASED_RUN = join(import.meta.dirname, '..', '..', 'fixtures', 'format-v1', 'run')

test("view lists and compares the first release's runs, and overwrites only its own page", async () => {
  const project = createProject({ files: { 'site/index.html': 'Mine' } })
  const missing = await project.cli(['view'])
  expect([missing.code, missing.output]).toEqual([2, expect.stringContaining('does not exist')])

  for (const folder of ['results/old/a', 'results/old/b', 'site/a']) {
    cpSync(RELEASED_RUN, project.path(folder), { recursive: true })
  }
  expect((await project.cli(['view'])).output).toContain('with 2 runs')
  const [, comparison] = /href="(comparisons\/[^"#]+)/.exec(project.read('results/index.html'))
  expect(project.read(`results/${comparison}`)).toContain('What changed')

  const refused = await project.cli(['view', 'site'])
  expect([refused.code, project.read('site/index.html')]).toEqual([2, 'Mine'])
})

test.skipIf(process.platform === 'win32')(
  'the browser of --open outlives the command',
  async () => {
    const opener = '#!/bin/sh\nsleep 3; echo "$1" > partial; mv partial opened\n'
    const project = createProject({ files: { 'bin/xdg-open': opener, 'bin/open': opener } })
    for (const name of ['xdg-open', 'open']) chmodSync(project.path(`bin/${name}`), 0o755)
    cpSync(RELEASED_RUN, project.path('kept/a'), { recursive: true })
    const PATH = [project.path('bin'), process.env.PATH].join(delimiter)
    await project.cli(['view', 'kept', '--out', 'pages/all.html', '--open'], { PATH })
    await expect.poll(() => existsSync(project.path('opened')), { timeout: 60_000 }).toBe(true)
    expect(project.read('opened')).toMatch(/^file:.*pages\/all\.html/)
  },
)
