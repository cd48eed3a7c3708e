import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject } from 'vitest'
import { startProcess } from '../support/project.ts'

export const clone = () => join(inject('sandbox'), 'memtrial')

/** An empty folder beside the clone. */
export const emptyFolder = () => mkdtempSync(join(inject('sandbox'), 'project-'))

/** The variables for a machine whose global npm packages are its own. */
export function globalPrefix() {
  const prefix = emptyFolder()
  return { npm_config_prefix: prefix, PATH: `${prefix}/bin:${process.env.PATH}` }
}

export function start(cwd, line, env = {}) {
  return startProcess(cwd, 'sh', ['-c', line], {
    MEMTRIAL_CACHE: join(inject('sandbox'), 'cache'),
    NO_COLOR: '1',
    ...env,
  })
}

/** Runs a command line that must succeed, and gives its output. */
export async function succeed(cwd, line, env) {
  const { code, output } = await start(cwd, line, env).done
  expect(code, `${line}\n${output}`).toBe(0)
  return output
}
