import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { MORE_REPOSITORIES, REPOSITORIES } from './repositories.ts'
import { clone, emptyFolder, globalPrefix, succeed } from './shell.ts'
import { runWorkflow } from './workflow.ts'

const COMMIT = 'git add --all && git -c user.name=test -c user.email=test@localhost commit -qm Test'
const env = globalPrefix()
const repositories = { ...REPOSITORIES, ...(process.env.MORE_REPOSITORIES && MORE_REPOSITORIES) }

function write(folder, files = {}) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
}

test.each(Object.entries(repositories))(
  'in %s, two commands give a score, and the workflow gates a fresh clone',
  async (_, { files, folder = '', setUp = 'true', flags = '', connect, damage }) => {
    const top = emptyFolder()
    const project = join(top, folder)
    write(top, files)
    await succeed(top, `git init --quiet && ${setUp}`, env)

    const init = `npx --yes git+${pathToFileURL(clone())} init ${flags}`
    const advice = await succeed(project, init, env)
    const [, first] = /^ +1\. (.*)/m.exec(advice)
    const scored = await succeed(project, first, { ...env, MEMTRIAL_RUN: 'main' })
    expect(scored).toMatch(/(\d+) of \1 cases scored/)
    if (!files[`${folder}package.json`]) expect(existsSync(join(top, 'node_modules'))).toBe(false)
    else expect(await succeed(project, 'npx vitest run', env)).toMatch(/Tests +1 passed \(1\)/)

    write(project, connect)
    const [, baseline] = /baseline with: (.*) <run/.exec(advice)
    await succeed(project, `${baseline} results/generated/main`, env)
    await succeed(top, COMMIT)
    const passed = await runWorkflow(top)
    expect(passed.code, passed.output).toBe(0)
    expect(passed.output).toMatch(/issues\/7\/comments --field body/)
    expect(passed.output).toMatch(/Gate passed.*<!-- memtrial -->.*Gate passed/s)

    const [path, right, wrong] = damage
    write(project, { [path]: readFileSync(join(project, path), 'utf8').replace(right, wrong) })
    await succeed(top, COMMIT)
    const failed = await runWorkflow(top, { isFork: true })
    expect(failed.code, failed.output).toBe(1)
    expect(failed.output).toContain('Gate failed')
    expect(failed.output).not.toContain('gh api')
  },
)
