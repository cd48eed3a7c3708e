import type { PageCase } from '../data.ts'
import { caseRow } from './case.ts'
import { byId, counted, reveal } from './dom.ts'
import { cases } from './load.ts'

const FIRST_ROWS = 20
const MORE_ROWS = 100

const filters = byId<HTMLFormElement>('filters')
const searchBox = filters.querySelector('input') as HTMLInputElement
const caseList = byId('cases')
const moreButton = byId('more')

let matches: PageCase[] = []
const shownRows = new Map<PageCase, HTMLDetailsElement>()

function hasVerdict({ verdict, flip }: PageCase, wanted: string): boolean {
  return wanted === verdict || wanted === flip || (wanted === 'wrong' && verdict === 'partial')
}

function hasWords({ id, groups, question, gold, answer }: PageCase, words: string[]): boolean {
  const text = [id, ...groups, question, gold, answer].join('\n').toLowerCase()
  return words.every((word) => text.includes(word))
}

function appendRows(count: number): HTMLElement[] {
  const rows = matches.slice(shownRows.size, shownRows.size + count).map((item) => {
    const row = caseRow(item)
    shownRows.set(item, row)
    return row
  })
  caseList.append(...rows)
  moreButton.hidden = shownRows.size === matches.length
  const rest = moreButton.hidden ? '' : `, showing the first ${shownRows.size}`
  byId('matches').textContent =
    `${matches.length.toLocaleString('en')} of ${counted(cases.length, 'question')}${rest}`
  return rows
}

function listCases(items: PageCase[]): void {
  matches = items
  shownRows.clear()
  caseList.replaceChildren()
  appendRows(FIRST_ROWS)
}

function applyFilters(): void {
  const form = new FormData(filters)
  const [text = '', verdict, group, cause] = ['text', 'verdict', 'group', 'cause'].map((name) =>
    String(form.get(name) ?? ''),
  )
  const words = text.toLowerCase().split(/\s+/).filter(Boolean)
  listCases(
    cases.filter(
      (item) =>
        (!verdict || hasVerdict(item, verdict)) &&
        (!group || item.groups.includes(group)) &&
        (!cause || item.cause?.name === cause) &&
        (words.length === 0 || hasWords(item, words)),
    ),
  )
}

export function showFiltered(wanted: URLSearchParams): void {
  for (const field of filters.querySelectorAll('select')) field.value = wanted.get(field.name) ?? ''
  searchBox.value = wanted.get('text') ?? ''
  applyFilters()
  byId('questions').scrollIntoView()
}

export function showCase(item: PageCase): void {
  if (!shownRows.has(item)) {
    filters.reset()
    searchBox.value = item.id
    listCases([item])
  }
  const row = shownRows.get(item)
  if (!row) return
  row.open = true
  reveal(row.querySelector('summary'))
}

export function startQuestions(): void {
  filters.addEventListener('input', applyFilters)
  filters.addEventListener('submit', (event) => event.preventDefault())
  moreButton.addEventListener('click', () => {
    appendRows(MORE_ROWS)[0]?.querySelector('summary')?.focus()
  })
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === searchBox) return
    event.preventDefault()
    reveal(searchBox)
  })
  applyFilters()
}
