// Runs a workflow's own commands as GitHub would, each job in a fresh clone. Its actions are
// replaced by local equivalents, and `gh` by a script that prints its arguments.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fastGlob from 'fast-glob'
import { parse } from 'yaml'
import { startProcess } from '../support/project.ts'
import { emptyFolder, succeed } from './shell.ts'

const GH = '#!/bin/sh\necho "gh $*" >&2\ncase "$*" in *body=@*) cat comment.md;; esac\n'

/** Gives the last job's exit code, and the output of all. */
export async function runWorkflow(repository, { isFork = false } = {}) {
  const workflow = parse(readFileSync(join(repository, '.github/workflows/memtrial.yml'), 'utf8'))
  const head = { repo: { full_name: isFork ? 'fork/memory' : 'acme/memory' } }
  const github = {
    event_name: 'pull_request',
    repository: 'acme/memory',
    event: { pull_request: { head, number: 7 } },
  }
  // Every job has the same path, as on GitHub. Vitest needs that to merge blobs.
  const [top, artifacts] = [emptyFolder(), emptyFolder()]
  const result = { code: 0, output: '' }
  for (const job of Object.values(workflow.jobs)) {
    for (const shard of job.strategy?.matrix.shard ?? [1]) {
      const context = { github, matrix: { shard }, secrets: {}, steps: { cache: {} } }
      const { code, output } = await runJob(job, { workflow, repository, top, artifacts, context })
      Object.assign(result, { code, output: result.output + output })
    }
  }
  return result
}

async function runJob(job, { workflow, repository, top, artifacts, context }) {
  rmSync(top, { recursive: true })
  mkdirSync(top)
  const tools = emptyFolder()
  const cwd = join(top, workflow.defaults?.run['working-directory'] ?? '')
  mkdirSync(join(tools, 'bin'))
  writeFileSync(join(tools, 'bin', 'gh'), GH, { mode: 0o755 })
  const machine = {
    PATH: `${tools}/bin:${process.env.PATH}`,
    npm_config_prefix: tools,
    MEMTRIAL_CACHE: join(tools, 'cache'),
    CI: 'true',
    NO_COLOR: '1',
  }
  const actions = {
    'actions/checkout': () => succeed(top, `git clone --quiet '${repository}' .`),
    'actions/setup-python': () => succeed(top, `python3 -m venv '${tools}'`),
    'astral-sh/setup-uv': () =>
      succeed(top, `python3 -m venv '${tools}' && pip install uv`, machine),
    'actions/upload-artifact': ({ path }) =>
      existsSync(join(top, path)) && cpSync(join(top, path), artifacts, { recursive: true }),
    'actions/download-artifact': ({ path }) =>
      cpSync(artifacts, join(top, path), { recursive: true }),
  }

  // The expressions that the workflow uses read the same in JavaScript.
  const names = {
    ...context,
    env: {},
    always: () => true,
    cancelled: () => false,
    hashFiles: (pattern) => fastGlob.sync(pattern, { cwd: top }).join(),
  }
  const evaluate = (source) =>
    new Function(...Object.keys(names), `return ${source}`)(...Object.values(names))
  const expand = (text) =>
    String(text).replace(/\$\{\{(.*?)\}\}/g, (_, source) => evaluate(source) ?? '')
  const expandAll = (values = {}) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]))
  names.env = expandAll({ ...workflow.env, ...job.env })

  let code = 0
  let output = ''
  for (const step of job.steps) {
    if (step.if ? !evaluate(step.if.replace(/^\$\{\{|\}\}$/g, '')) : code !== 0) continue
    if (step.uses) {
      await actions[step.uses.split('@')[0]]?.(expandAll(step.with))
      continue
    }
    const env = { ...machine, ...names.env, ...expandAll(step.env) }
    const done = await startProcess(cwd, 'bash', ['-e', '-c', expand(step.run)], env).done
    code ||= done.code
    output += `$ ${step.run}\n${done.output}`
  }
  return { code, output }
}
