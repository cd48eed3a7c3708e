import { CAUSE_LABELS } from '../../src/analysis/diagnosis/cause.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { causesOf } from '../content/causes.ts'
import { selectedGroups } from '../content/metrics.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { counted } from '../text/plain.ts'
import { hint } from './document.ts'

type Option = [value: string, label: string]

const VERDICTS: Option[] = [
  ['wrong', 'wrong or partly right'],
  ['right', 'right'],
  ['error', 'error'],
]
const FLIPS: Option[] = [
  ['worse', 'worse than the baseline'],
  ['better', 'better than the baseline'],
]

function select(name: string, label: string, options: Option[]): Content {
  if (options.length === 0) return null
  return html`<select name="${name}" aria-label="${label}">
    <option value="">Any ${label.toLowerCase()}</option>
    ${options.map(([value, text]) => html`<option value="${value}">${text}</option>`)}
  </select>`
}

/** The page's script fills this in. */
export function questionBrowser(summary: Summary): Html {
  const groups = [...selectedGroups(summary.categories), ...selectedGroups(summary.tags)].map(
    ([name]): Option => [name, name],
  )
  const causes = causesOf(summary).map(([name]): Option => [name, CAUSE_LABELS[name]])
  return caseBrowser('Questions', [
    select('verdict', 'Verdict', summary.gate.baseline ? [...VERDICTS, ...FLIPS] : VERDICTS),
    select('group', 'Category', groups),
    select('cause', 'Cause', causes),
  ])
}

/** The questions of a comparison on which two runs differ. */
export function changeBrowser(categories: string[]): Html {
  return caseBrowser('Questions that changed', [
    select('verdict', 'Change', [
      ['worse', 'got worse'],
      ['better', 'got better'],
    ]),
    select(
      'group',
      'Category',
      categories.map((name) => [name, name]),
    ),
  ])
}

function caseBrowser(title: string, menus: Content): Html {
  return html`<section class="card" id="questions">
    <h2>${title}</h2>
    <form id="filters" class="filters" role="search">
      <input type="search" name="text" aria-label="Search questions" aria-keyshortcuts="/"
        placeholder="Search questions, answers and ids">
      ${menus}
    </form>
    <p class="hint" id="matches" role="status"></p>
    <noscript>${hint('The question list needs JavaScript. records.jsonl has every case.')}</noscript>
    <div id="cases" class="rows"></div>
    <button type="button" id="more" class="wide" hidden>Show more</button>
  </section>`
}

export function conversationBrowser(shown: number, total: number): Html {
  const browser = html`<div class="filters">
      <select id="scenario" aria-label="Conversation"></select>
    </div>
    <p class="hint" id="conversation-status" role="status"></p>
    <div id="sessions" class="rows"></div>`
  const absence =
    `Not in this file: ${counted(total - shown, 'conversation')}. A run keeps one if the licence ` +
    'of the data allows passing it on or MEMTRIAL_REPORT_CONVERSATIONS=true, and it is not too ' +
    'long. The questions, answers and retrieved memories above may still quote the data.'
  return html`<section class="card" id="conversations">
    <h2>Conversations</h2>${shown < total && hint(absence)}${shown > 0 && browser}
  </section>`
}
