// Fits templates/memtrial.yml, which works as it is in an npm project, to this repository.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../src/support/package.ts'
import { type Gate, npxPrefix, type Plan, runCommand } from './plan.ts'

const INSTALL = '      - run: npm ci\n'
const RUN = 'npx vitest run benches/generated'
const GATE_VARIABLES = /(?:^ +MEMTRIAL_GENERATED_.*\n)+/gm
const BUDGET_USD = 8

export function template(name: string): string {
  return readFileSync(join(packageRoot, 'templates', name), 'utf8').replaceAll('\r\n', '\n')
}

export function workflowOf(plan: Plan): string {
  const single = template('memtrial.yml')
  const text = plan.shards > 1 ? withShards(single, plan) : single
  const fitted = text
    .replaceAll(INSTALL, () => installSteps(plan))
    .replace(RUN, () => scalar(inWorkflow(plan, runCommand(plan)) + shardFlags(plan)))
    .replace(GATE_VARIABLES, (lines) =>
      plan.gates.map((gate) => gateLines(lines, gate, plan)).join(''),
    )
  return plan.prefix ? inSubfolder(fitted, plan.prefix) : fitted
}

function installSteps({ node, python, hasGo, adapter }: Plan): string {
  const uses = (action: string, inputs?: string): string =>
    `      - uses: ${action}\n${inputs ? `        with: { ${inputs} }\n` : ''}`
  const run = (line: string): string => `      - run: ${scalar(line)}\n`
  const steps = node?.install.map(run) ?? []
  if (node && /\.[cm]?[jt]s$/.test(adapter)) return steps.join('')
  if (python?.installer === 'uv') steps.push(uses('astral-sh/setup-uv@v7'))
  if (python?.installer === 'pip')
    steps.push(uses('actions/setup-python@v6', "python-version: '3.12'"))
  if (python) steps.push(run(python.install))
  if (hasGo) steps.push(uses('actions/setup-go@v6', 'go-version: stable'))
  return steps.join('')
}

/** uv puts the project's environment on the path. */
function inWorkflow(plan: Plan, command: string): string {
  return (plan.python?.installer === 'uv' ? 'uv run ' : '') + npxPrefix(plan) + command
}

/** Without a config, the split and the threshold stand in the workflow. */
function gateLines(
  lines: string,
  { benchmark, metric, limit, isSampled }: Gate,
  { node }: Plan,
): string {
  const sample =
    '          MEMTRIAL_GENERATED_SPLIT: sample # Remove this line for the real data.\n'
  const alone =
    lines.replace("=0' || ''", `=0' || '${metric}=${limit}'`) + (isSampled ? sample : '')
  return (node ? lines : alone)
    .replaceAll('GENERATED', benchmark.name.toUpperCase())
    .replaceAll('generated', benchmark.name)
    .replace('factRecall,', metric === 'contextTokens' ? '' : `${metric},`)
    .replace('factRecall>', `${metric}>`)
}

function shardFlags({ node, shards }: Plan): string {
  if (shards === 1) return ''
  const flag = ` --shard="$SHARD/${shards}"`
  return node ? `${flag} --reporter=blob --outputFile="results/shards/$SHARD.json"` : flag
}

/** Splits the one job in two: the shards run and cache, and the gate merges and comments. */
function withShards(single: string, plan: Plan): string {
  const { shards } = plan
  const marks = [
    '  gate:',
    '    permissions:',
    '    steps:',
    '      - id: cache',
    '      - if: ${{ !cancelled',
  ]
  const [top, job, permissions, setUp, running, reporting] = cutAt(single, marks)
  const merge = runCommand({ ...plan, adapter: '', command: '', adapterOptions: '' }, [])
  const variables = running?.match(GATE_VARIABLES)?.[0]
  const ofShard = running
    ?.replaceAll(/(?<=keys?: memtrial-)/g, () => `\${{ matrix.shard }}-`)
    .replace('Run and gate', 'Run one shard')
    .replace(`BUDGET: ${BUDGET_USD}`, `BUDGET: ${Math.ceil(BUDGET_USD / shards)} # For each shard.`)
  return `${top}${job?.replace('gate', 'shard')}    permissions: { contents: read }
    strategy:
      fail-fast: false
      matrix:
        shard: [${Array.from({ length: shards }, (_, index) => index + 1).join(', ')}]
    env:
      SHARD: \${{ matrix.shard }}
${setUp}${ofShard}      - if: \${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with: { name: 'memtrial-shard-\${{ matrix.shard }}', path: results/shards, overwrite: true }
${job}    needs: shard
    # After a failed shard too, since a skipped check counts as passed. The merge then fails.
    if: always()
${permissions}${setUp}      - uses: actions/download-artifact@v7
        with: { pattern: memtrial-shard-*, path: results/shards, merge-multiple: true }
      - name: Merge and gate
        run: ${scalar(`${inWorkflow(plan, merge)} --merge-reports=results/shards`)}
        env:
${variables}${reporting}`
}

/** The parts of the text, each but the first starting with its mark. */
function cutAt(text: string, marks: string[]): string[] {
  const starts = [0, ...marks.map((mark) => text.indexOf(`\n${mark}`) + 1)]
  return starts.map((start, index) => text.slice(start, starts[index + 1]))
}

/** Commands run in the folder, while actions and `hashFiles` read paths from the top. */
function inSubfolder(text: string, prefix: string): string {
  return text
    .replace('\njobs:\n', `\ndefaults:\n  run:\n    working-directory: ${scalar(prefix)}\njobs:\n`)
    .replaceAll("hashFiles('", `hashFiles('${prefix}`)
    .replaceAll('path: results', `path: ${prefix}results`)
}

/** JSON is YAML, for a command with a character that YAML would read as its own. */
function scalar(text: string): string {
  return /: | #|\n|^\W/.test(text) ? JSON.stringify(text) : text
}
