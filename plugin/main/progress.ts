import type { Reporter, TestCase } from 'vitest/node'
import { formatDuration } from '../../reporters/text/plain.ts'
import { formatCount, oneLine } from '../../src/support/terminal-text.ts'
import { CASE_ERROR, fileReportOf, WRONG_ANSWER } from '../channel.ts'

const REDRAW_MS = 250
const LOG_EVERY_MS = 30_000
const CLEAR_LINE = '\r\x1b[K'

interface Progress {
  title: string
  planned: number
  done: number
  wrong: number
  errors: number
  startMs: number
  /** When the first result came. Ingestion before it says little of the pace. */
  firstMs?: number
}

/** One line of progress with the time left: redrawn on a terminal, else logged now and then. */
export function createProgressReporter(isLive: boolean): Reporter {
  let progress: Progress | undefined
  let timer: NodeJS.Timeout | undefined

  function draw(): void {
    if (!progress) return
    const line = describe(progress)
    process.stderr.write(
      isLive ? CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1) : `${line}\n`,
    )
  }

  function clear(): void {
    clearInterval(timer)
    if (isLive) process.stderr.write(CLEAR_LINE)
  }

  return {
    onInit(vitest) {
      const { ui, api, uiBase } = vitest.config
      const port = vitest.vite.config.server.port
      if (ui)
        process.stderr.write(`Vitest UI: http://${api?.host || 'localhost'}:${port}${uiBase}\n`)
    },
    onTestModuleCollected(module) {
      const { benchmark = '', label = '' } = fileReportOf(module.meta()) ?? {}
      const planned = [...module.children.allTests()].filter(
        (test) => test.options.mode === 'run',
      ).length
      progress = {
        title: oneLine(`${benchmark} on ${label}`),
        planned,
        done: 0,
        wrong: 0,
        errors: 0,
        startMs: performance.now(),
      }
      clear()
      timer = setInterval(draw, isLive ? REDRAW_MS : LOG_EVERY_MS).unref()
    },
    onTestCaseResult(test) {
      if (progress) count(progress, test)
    },
    onUserConsoleLog({ content, type }) {
      if (isLive) process.stderr.write(CLEAR_LINE)
      process[type].write(content.endsWith('\n') ? content : `${content}\n`)
    },
    onTestModuleEnd: clear,
    onTestRunEnd: clear,
    onWatcherStart() {
      process.stderr.write('\nWaiting for file changes. Press q to quit.\n')
    },
  }
}

function count(progress: Progress, test: TestCase): void {
  const { state, errors } = test.result()
  if (state === 'skipped') return
  progress.firstMs ??= performance.now()
  progress.done++
  if (errors?.[0]?.name === WRONG_ANSWER) progress.wrong++
  if (errors?.[0]?.name === CASE_ERROR) progress.errors++
}

function describe({ title, planned, done, wrong, errors, startMs, firstMs }: Progress): string {
  const nowMs = performance.now()
  const seconds = (ms: number): string =>
    ms < 120_000 ? `${Math.ceil(ms / 1000)} s` : formatDuration(ms)
  if (firstMs === undefined)
    return `${title}: ingesting and asking, no result yet after ${seconds(nowMs - startMs)}`
  const leftMs = ((nowMs - firstMs) / done) * (planned - done)
  const tally = `${formatCount(done)}/${formatCount(planned)}, ${formatCount(wrong)} wrong, ${formatCount(errors)} errors`
  return `${title}: ${tally}, about ${seconds(leftMs)} left`
}
