import colors from 'picocolors'
import type { Run } from '../src/results/run-folder.ts'
import { inertJson } from '../src/support/terminal-text.ts'
import { intervalFootnotes, measurementOf } from './content/metrics.ts'
import { type Measure, SWEEP_KEY, type SweepView, sweepTable, viewSweep } from './content/sweep.ts'
import { aboutScores, card, frame, hint, titleBlock } from './html/document.ts'
import { evenTicks, lineChart } from './html/line-chart.ts'
import { type Content, html, htmlTable } from './text/html.ts'
import { joinBlocks, markdownList, markdownTable, markdownText, section } from './text/markdown.ts'
import { footnote, paragraph, screen, terminalTable } from './text/terminal.ts'

/** One benchmark's complete runs of a sweep: the text for the terminal, and a file for each extension. */
export function formatSweep(runs: Run[]): Record<'terminal' | 'md' | 'json' | 'html', string> {
  const view = viewSweep(runs)
  const { title, setup, notes, headline } = view
  const table = sweepTable(view)
  const headlines = headline ? runs.map(({ summary }) => measurementOf(summary, headline)) : []
  const keys = [SWEEP_KEY, ...intervalFootnotes(headlines)]
  const folders = runs.map(({ folder }) => folder)
  const credit = runs[0]?.manifest.benchmark.credit ?? ''
  const [start, end] = frame({ title, links: {}, styles: ['lines.css'], page: 'comparison' })
  const page = html`${titleBlock(title, setup)}
    ${aboutScores('doubtful', notes)}
    <div class="columns">${view.measures.map((measure) => panel(measure, view))}</div>
    ${card('Runs', htmlTable('Runs', table), keys.map(hint))}
    <footer>${hint(credit)}</footer>`

  return {
    terminal: screen([
      [...paragraph(title).map(colors.bold), ...footnote(setup.join(' · '))],
      [...terminalTable(table), ...keys.flatMap(footnote)],
      notes.flatMap((note, at) =>
        paragraph(note, (at === 0 ? 'Notes' : '').padEnd(7)).map(colors.yellow),
      ),
    ]),
    md: `${joinBlocks([
      `# ${markdownText(title)}`,
      markdownText(setup.join(' · ')),
      markdownList(notes),
      markdownTable(table),
      ...keys.map(markdownText),
      section('Run folders', markdownList(folders)),
      markdownText(credit),
    ])}\n`,
    json: inertJson(
      {
        formatVersion: 1,
        sweep: runs[0]?.manifest.sweep,
        runs: runs.map(({ folder, summary }) => ({ folder, summary })),
      },
      2,
    ),
    html: `${start}${page.markup}${end}`,
  }
}

function panel(
  { title, of, format, high }: Measure,
  { setting, values, series }: SweepView,
): Content {
  const figures = series.flatMap(({ runs }) => runs.map((run) => (run && of(run.summary)) ?? 0))
  const top = high ?? roundedUp(Math.max(...figures))
  const xOf = (at: number): number => (at + 0.5) / values.length
  const lines = series.map(({ label, runs }) => ({
    label,
    points: runs.flatMap((run, at) => {
      const value = run ? of(run.summary) : null
      return value === null ? [] : { x: xOf(at), y: Math.max(0, value) / top, title: format(value) }
    }),
  }))
  const chart = lineChart({
    description: `${title} by ${setting.toLowerCase()}. The table below has the values.`,
    caption: setting,
    columns: values.map((text, at) => ({ at: xOf(at), text })),
    rows: evenTicks(top, (value) => format(value).replace('.0%', '%')),
    lines,
  })
  return card(title, chart)
}

/** To a number whose quarters are round. */
function roundedUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 0.4)))
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= Math.max(value, 0.4)) ?? 10)
}
