import { here, type Place, remember, sayAbsent, type View } from './address.ts'
import { caseRow } from './case.ts'
import { byId, counted, reveal } from './dom.ts'
import type { Case } from './load.ts'

const FIRST_ROWS = 20
const MORE_ROWS = 100

function hasVerdict({ verdict, flip }: Case, wanted: string): boolean {
  return wanted === verdict || wanted === flip || (wanted === 'wrong' && verdict === 'partial')
}

function hasWords({ id, groups, question, gold, answer }: Case, words: string[]): boolean {
  const text = [id, ...groups, question, gold, answer].join('\n').toLowerCase()
  return words.every((word) => text.includes(word))
}

function filter(cases: Case[], place: Place): Case[] {
  const [text, verdict, group, cause] = ['text', 'verdict', 'group', 'cause'].map((key) =>
    place.get(key),
  )
  const words = text?.toLowerCase().match(/\S+/g)
  return cases.filter(
    (item) =>
      (!verdict || hasVerdict(item, verdict)) &&
      (!group || item.groups.includes(group)) &&
      (!cause || item.cause?.name === cause) &&
      (!words || hasWords(item, words)),
  )
}

/** Sets the menus, and names the first choice that none of them offers. */
function setMenus(form: HTMLFormElement, place: Place): string | undefined {
  let absent: string | undefined
  for (const key of ['verdict', 'group', 'cause']) {
    const menu = form.querySelector<HTMLSelectElement>(`[name=${key}]`)
    const value = place.get(key) ?? ''
    const at = Array.from(menu?.options ?? [], (option) => option.value).indexOf(value)
    if (menu) menu.selectedIndex = Math.max(0, at)
    if (value && at < 0) absent ??= `${key === 'group' ? 'category' : key} “${value}”`
  }
  return absent
}

/** The list of questions, with its filters. `casesAt` gives all that a place has to filter. */
export function questionView(casesAt: (place: Place) => Case[], noun = 'question'): View {
  const form = byId<HTMLFormElement>('filters')
  const searchBox = form.querySelector('input') as HTMLInputElement
  const list = byId('cases')
  const moreButton = byId('more')
  let waiting: Case[] = []
  let count = ''

  function appendRows(length: number, openId?: string | null): HTMLElement[] {
    const rows = waiting.splice(0, length).map((item) => {
      const row = caseRow(item, item.id === openId)
      row.querySelector('summary')?.addEventListener('click', () => {
        if (!row.open) remember({ case: item.id })
        else if (here().get('case') === item.id) remember({ case: '' })
      })
      return row
    })
    list.append(...rows)
    moreButton.hidden = waiting.length === 0
    byId('matches').textContent = moreButton.hidden
      ? count
      : `${count}, showing ${list.children.length}`
    return rows
  }

  function show(place: Place): void {
    const cases = casesAt(place)
    const openId = place.get('case')
    const open = cases.find(({ id }) => id === openId)
    const absent = setMenus(form, place) ?? (openId && !open ? `${noun} “${openId}”` : undefined)
    sayAbsent(form, absent)
    searchBox.value = place.get('text') ?? ''

    waiting = absent ? [] : filter(cases, place)
    count = `${waiting.length.toLocaleString('en')} of ${counted(cases.length, noun)}`
    // A question far down the list comes first, which spares building all the rows above it.
    if (open && !absent && !waiting.slice(0, FIRST_ROWS).includes(open)) {
      waiting = [open, ...waiting.filter((item) => item !== open)]
    }
    list.replaceChildren()
    appendRows(FIRST_ROWS, openId)
  }

  form.addEventListener('input', ({ target }) => {
    const { name, value } = target as HTMLInputElement
    // One step back undoes a whole search, not one letter of it.
    const replace = name === 'text' && [...here().keys()].at(-1) === 'text'
    show(remember({ case: '', [name]: value }, { replace }))
  })
  form.addEventListener('submit', (event) => event.preventDefault())
  moreButton.addEventListener('click', () => {
    appendRows(MORE_ROWS)[0]?.querySelector('summary')?.focus()
  })
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === searchBox) return
    event.preventDefault()
    reveal(searchBox)
  })

  return {
    keys: ['text', 'verdict', 'group', 'cause', 'case'],
    show,
    focus(key) {
      const row = list.querySelector<HTMLElement>('[open] > summary')
      reveal(key === 'case' ? row : byId('questions'), 'start')
    },
  }
}
